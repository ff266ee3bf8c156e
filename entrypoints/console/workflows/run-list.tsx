import { ListChecks } from 'lucide-preact';
import { useRef } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { queryString } from '../../../shared/client/connection.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { Empty } from '../../../shared/ui/states.tsx';
import type { RunSummary } from '../../../shared/workflows/run.ts';
import { Loaded } from '../parts/loaded.tsx';
import { askBridge, movesAJob } from '../relay/bridge.ts';
import { useLive } from '../relay/live.ts';
import { RunCard } from './run-card.tsx';

interface RunPage {
  runs: RunSummary[];
  next: string | null;
}

async function loadPages(count: number, after?: string): Promise<RunPage> {
  const page = await askBridge<RunPage>(`workflow-runs?${queryString({ limit: 20, after })}`);
  if (count === 1 || !page.next) return page;
  const { runs, next } = await loadPages(count - 1, page.next);
  return { runs: [...page.runs, ...runs], next };
}

export function RunList({ overview, mayControl }: { overview: Overview; mayControl: boolean }) {
  const pages = useRef(1);
  const listed = useLive(
    () => loadPages(pages.current),
    (event) => movesAJob(event) || event.category === 'decision',
  );

  function showOlder() {
    pages.current++;
    return listed.reload();
  }

  return (
    <section class="stack" aria-label="Runs">
      <Loaded from={listed}>
        {({ runs, next }) => (
          <>
            {!runs.length && (
              <Empty icon={ListChecks} title="No runs yet">
                <p>Each run appears here with its steps, which lead to their jobs.</p>
              </Empty>
            )}
            {runs.map((run) => (
              <RunCard key={run.id} run={run} overview={overview} mayControl={mayControl} />
            ))}
            {next && <Button onPress={showOlder}>Show older runs</Button>}
          </>
        )}
      </Loaded>
    </section>
  );
}
