import { Check, ChevronRight, TriangleAlert } from 'lucide-preact';
import type { SourceStatus } from '../../../shared/api.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Notice } from '../../../shared/ui/notice.tsx';

function connectCommand(source: SourceStatus): string | null {
  return source.connected ? null : source.connect_command;
}

function exampleReport(): string {
  const report = { state: { session_id: 'hello', model: 'my-model' } };
  return `curl ${location.origin}/relay/api/ingest -H 'Content-Type: application/json' -d '${JSON.stringify(report)}'`;
}

function Step({ label, command }: { label: string; command: string | null }) {
  if (!command) return null;
  return (
    <div class="field">
      <p>{label}</p>
      <CopyableCommand command={command} />
    </div>
  );
}

function SourceCard({ source }: { source: SourceStatus }) {
  const install = source.program ? null : source.install_command;
  return (
    <section class="card">
      <header class="card-head">
        <h2>{source.name}</h2>
        {!source.program && source.source !== 'generic' && <Badge>Not installed</Badge>}
        {source.program && (
          <Badge tone="good" icon={Check} title={source.program}>
            {source.connected ? 'Connected' : 'Installed'}
          </Badge>
        )}
      </header>
      <div class="card-body">
        {source.problem && (
          <Notice tone="warning" icon={TriangleAlert}>
            {source.problem}
          </Notice>
        )}
        {source.looked_in.length > 0 && (
          <div class="field">
            <p>Looked in</p>
            <pre>{source.looked_in.join('\n')}</pre>
          </div>
        )}
        <Step label="Install it" command={install} />
        <Step label="Connect it" command={connectCommand(source)} />
        {source.source === 'generic' && <Step label="Report a session" command={exampleReport()} />}
      </div>
    </section>
  );
}

export function FirstRun({ sources }: { sources: SourceStatus[] }) {
  return (
    <div class="sources">
      {sources.map((source) => (
        <SourceCard key={source.source} source={source} />
      ))}
    </div>
  );
}

/** Folded away, as there are sessions to look at. */
export function SourceHints({ sources }: { sources: SourceStatus[] }) {
  const wanting = sources.filter((source) => source.problem || (source.connected === false && source.program));
  return (
    <>
      {wanting.map((source) => (
        <details key={source.source} class="source-hint">
          <summary class="row faint">
            <ChevronRight />
            {source.problem ? `${source.name}: ${source.problem}` : `${source.name} is watched, but not connected`}
          </summary>
          <SourceCard source={source} />
        </details>
      ))}
    </>
  );
}
