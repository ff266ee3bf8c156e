import { FileCode, SquareTerminal } from 'lucide-preact';
import type { Job } from '../../../shared/jobs/job.ts';
import type { FileChange } from '../../../shared/jobs/observation.ts';
import { type ToolCall, toolCallsOf, usesByFile } from '../../../shared/jobs/tool-calls.ts';
import { folderName, visible } from '../../../shared/text.ts';
import { Empty } from '../../../shared/ui/states.tsx';
import { Facts } from '../parts/facts.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { useToolEvents } from '../relay/job.ts';
import { CodeBlock, TextPreview } from './code-block.tsx';
import { ToolEntry } from './tool-entry.tsx';

const NO_TOOLS = {
  agent: 'What the agent does with its tools appears here as it happens.',
  inference: 'A completion runs with every native tool off.',
  channel: 'A host uses its own tools, which the relay does not see.',
};

function CallDetail({ call: { command, input, exit_code, stdout, stderr } }: { call: ToolCall }) {
  return (
    <>
      <TextPreview title={command ? 'Command' : 'Input'} text={command || JSON.stringify(input ?? null, null, 2)} />
      {exit_code !== undefined && <Facts of={{ 'Exit code': exit_code }} />}
      {stdout && <TextPreview title="Output" text={stdout} />}
      {stderr && <TextPreview title="Error output" text={stderr} />}
    </>
  );
}

export function ToolActivity({ job }: { job: Job }) {
  return (
    <Loaded from={useToolEvents(job.id)}>
      {(events) =>
        events.length ? (
          <div class="card rows">
            {toolCallsOf(events, job).map((call) => (
              <ToolEntry key={call.key} call={call} subject={call.command ?? folderName(call.files?.[0]?.path ?? '')}>
                <CallDetail call={call} />
              </ToolEntry>
            ))}
          </div>
        ) : (
          <Empty icon={SquareTerminal} title="No tool has been used">
            <p>{NO_TOOLS[job.mode]}</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

/** Claude Code names a tool for its action. Codex has one tool for all. */
const actionOf = ({ tool }: ToolCall, { action }: FileChange) => (tool.toLowerCase() === action ? '' : action);

function ChangeDetail({ change: { path, action, content, fragments = [], patch } }: { change: FileChange }) {
  return (
    <>
      {content !== undefined && (
        <CodeBlock title={action === 'read' ? 'Returned content' : 'Submitted content'} text={content} path={path} />
      )}
      {fragments.map(({ before, after }, place) => (
        <div key={place} class="stack">
          <CodeBlock title="Before" text={before} path={path} />
          <CodeBlock title="After" text={after} path={path} />
        </div>
      ))}
      {fragments.length > 0 && <p class="faint">Fragments count from 1. Those are not lines of the file.</p>}
      {patch && <CodeBlock title="Reported patch" text={patch} path={path} isPatch />}
    </>
  );
}

export function ToolFiles({ job }: { job: Job }) {
  function list(calls: ToolCall[]) {
    const files = [...usesByFile(calls)];
    if (!files.length) {
      return (
        <Empty icon={FileCode} title="No file has been reported">
          <p>{NO_TOOLS[job.mode]}</p>
        </Empty>
      );
    }
    return (
      <>
        {files.map(([path, uses]) => (
          <section key={path} class="card rows file">
            <h3 class="row">
              <FileCode />
              <code>{visible(path)}</code>
            </h3>
            {uses.map(({ call, change }) => (
              <ToolEntry key={call.key} call={call} subject={actionOf(call, change)}>
                <ChangeDetail change={change} />
              </ToolEntry>
            ))}
          </section>
        ))}
        <p class="faint">These are the files that the agent reported. A command can change others.</p>
      </>
    );
  }
  return <Loaded from={useToolEvents(job.id)}>{(events) => list(toolCallsOf(events, job))}</Loaded>;
}
