import { ChevronRight, Download, Play, Plug, RefreshCw } from 'lucide-preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { createResource } from '../../shared/client/resource.ts';
import { checkTool } from '../../shared/smoke/tool-lint.ts';
import { visible } from '../../shared/text.ts';
import { Button } from '../../shared/ui/button.tsx';
import { Empty, Pending } from '../../shared/ui/states.tsx';
import { link } from '../extension/link.ts';
import { listTools, type PageTool } from '../extension/page-tools.ts';
import { isConsoleOf } from '../extension/tabs.ts';
import { ToolBadge, ToolForm } from '../extension/tool-form.tsx';
import { downloadReport } from './report.ts';
import { Results, Verdict } from './results.tsx';
import { runScenario, type TimedResult } from './scenario.ts';

export interface Target {
  id: number;
  url: string;
  title: string;
}

function ToolRow({ tabId, tool }: { tabId: number; tool: PageTool }) {
  const checks = checkTool(tool);
  return (
    <details class="tool" name="tool" data-tool={tool.name}>
      <summary class="row">
        <ChevronRight />
        <code class="truncate">{visible(tool.name)}</code>
        <ToolBadge tool={tool} />
        <Verdict results={checks} />
      </summary>
      <div class="card-body">
        <Results results={checks} />
        <ToolForm tabId={tabId} tool={tool} />
      </div>
    </details>
  );
}

function Scenario({
  tab,
  results,
  onResults,
}: {
  tab: Target;
  results: TimedResult[];
  onResults(all: TimedResult[]): void;
}) {
  const paired = link.value?.stage.is === 'paired' && isConsoleOf(link.value, tab.url) ? link.value : undefined;
  async function run() {
    const all: TimedResult[] = [];
    if (!paired) return;
    await runScenario(paired, tab.id, (result) => {
      all.push(result);
      onResults([...all]);
    });
  }
  return (
    <section class="card" aria-label="Scenario">
      <header class="card-head">
        <div class="row">
          <h2>Scenario</h2>
          {results.length > 0 && <Verdict results={results} />}
        </div>
        <Button disabled={!paired} onPress={run}>
          <Play />
          Run
        </Button>
      </header>
      <div class="card-body">
        <p class="muted">
          {paired
            ? "Blocks a rehearsal session, then tries the console's tools and refusals on it. Your sessions are left alone."
            : 'It calls tools that write, so it runs only on the console of the relay that this browser is paired with.'}
        </p>
        {results.length > 0 && <Results results={results} />}
      </div>
    </section>
  );
}

export function Inspection({ tab }: { tab: Target }) {
  const listing = useMemo(() => createResource(() => listTools(tab.id)), []);
  useLayoutEffect(() => void listing.reload(), [tab]);
  const [results, setResults] = useState<TimedResult[]>([]);
  const tools = listing.data.value;

  if (!tools || listing.problem.value) return <Pending problem={listing.problem.value} onRetry={listing.reload} />;
  if (!tools.length) {
    return (
      <Empty icon={Plug} title="This page has registered no tools">
        <Button onPress={listing.reload}>Look again</Button>
      </Empty>
    );
  }
  return (
    <div class="inspection">
      <section class="card" aria-label="Tools">
        <header class="card-head">
          <h2>Tools</h2>
          <div class="row">
            <Button look="quiet" label="List them again" onPress={listing.reload}>
              <RefreshCw />
            </Button>
            <Button onPress={() => downloadReport(tab.url, tools, results)}>
              <Download />
              Export report
            </Button>
          </div>
        </header>
        <div class="rows">
          {tools.map((tool) => (
            <ToolRow key={tool.name} tabId={tab.id} tool={tool} />
          ))}
        </div>
      </section>
      <Scenario tab={tab} results={results} onResults={setResults} />
    </div>
  );
}
