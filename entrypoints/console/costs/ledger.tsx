import { signal } from '@preact/signals';
import { Download, Receipt, TriangleAlert } from 'lucide-preact';
import type { Overview } from '../../../shared/api.ts';
import { costWidgets } from '../../../shared/chat/cost-widgets.ts';
import { queryString } from '../../../shared/client/connection.ts';
import { createResource } from '../../../shared/client/resource.ts';
import type { CostReport } from '../../../shared/costs/report.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { download } from '../../../shared/ui/download.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { attempt } from '../../../shared/ui/toast.tsx';
import { Fold } from '../parts/fold.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { relay } from '../relay/client.ts';
import { changesCosts, timeZone } from '../relay/deck.ts';
import { perSignIn, useKeptCurrent } from '../relay/live.ts';
import { WidgetList } from '../widgets/widget-list.tsx';
import { type Asked, Grouping, QueryForm, queryOf } from './query-form.tsx';

/** What the figures leave out. */
function Gaps({ report: { unpriced_models, skipped } }: { report: CostReport }) {
  if (!unpriced_models.length && !skipped.count) return null;
  return (
    <Notice tone="warning" icon={TriangleAlert}>
      {unpriced_models.length > 0 && (
        <p>
          <strong>Unpriced: {visible(unpriced_models.join(', '))}.</strong> Those tokens are in no amount. Give a price
          under <code>costs.prices</code> in the config.
        </p>
      )}
      {skipped.count > 0 && (
        <Fold
          summary={`${skipped.count} ${skipped.count === 1 ? 'line' : 'lines'} of the agents' files could not be read`}
        >
          <pre>{visible(skipped.places.join('\n'))}</pre>
        </Fold>
      )}
    </Notice>
  );
}

const theLedger = perSignIn(() => {
  const asked = signal<Asked>({ by: 'day', range: 'Last 30 days' });
  const query = () => queryString({ ...queryOf(asked.peek()), time_zone: timeZone() });
  return { asked, query, report: createResource(() => relay.json<CostReport>(`costs?${query()}`)) };
});

export function Ledger({ overview }: { overview: Overview }) {
  const { asked, query, report } = theLedger();
  useKeptCurrent(report, changesCosts);

  function onChange(next: Asked) {
    asked.value = next;
    report.reload();
  }
  async function exportCsv() {
    download(`costs-by-${asked.peek().by}.csv`, await relay.file(`costs.csv?${query()}`));
  }

  if (!report.data.value) return <Loaded from={report}>{() => null}</Loaded>;
  return (
    <>
      <QueryForm asked={asked.value} onChange={onChange} />
      <div class="cost-tools row wrap">
        <Grouping asked={asked.value} onChange={onChange} />
        <Button onPress={() => attempt(exportCsv())}>
          <Download />
          Export CSV
        </Button>
      </div>
      <Loaded from={report}>
        {(shown) => (
          <>
            <Gaps report={shown} />
            {!shown.rows.length && (
              <Notice icon={Receipt}>
                <p>
                  <strong>No costs match.</strong> Claude Code's and Codex's tokens are counted by themselves. Import a
                  bill under Bills, or with:
                </p>
                <CopyableCommand command={`${overview.command} costs import FILE`} />
              </Notice>
            )}
            <WidgetList widgets={costWidgets(shown)} />
            <p class="faint">
              Days are those of {shown.query.time_zone}. List prices are of {shown.prices_of}.
            </p>
          </>
        )}
      </Loaded>
    </>
  );
}
