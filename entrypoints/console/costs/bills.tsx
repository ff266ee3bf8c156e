import type { Overview } from '../../../shared/api.ts';
import type { CostImport } from '../../../shared/costs/report.ts';
import type { Widget } from '../../../shared/deck/view.ts';
import { Loaded } from '../parts/loaded.tsx';
import { relay } from '../relay/client.ts';
import { changesCosts } from '../relay/deck.ts';
import { useLive } from '../relay/live.ts';
import { WidgetList } from '../widgets/widget-list.tsx';
import { ImportForm } from './import-form.tsx';

function importsTable(imports: CostImport[], command: string): Widget {
  return {
    kind: 'table',
    title: 'Imported files',
    columns: [
      ...['File', 'Read as', 'Days'].map((title) => ({ title })),
      { title: 'Lines', unit: 'count' },
      { title: 'Total', unit: 'usd' },
      { title: 'Imported', unit: 'time' },
    ],
    rows: imports.map(({ id, name, format, from, to, lines, usd, imported_at }) => ({
      id,
      cells: [name, format, `${from} to ${to}`, lines, usd, imported_at],
    })),
    total: imports.length,
    empty: `None yet. Choose a file above, or run \`${command} costs import FILE\`.`,
  };
}

function rowsNotImported({ id, name, unreadable, unreadable_count, left_out, left_out_count }: CostImport): Widget[] {
  const total = unreadable_count + left_out_count;
  if (!total) return [];
  const row = (word: string, tone?: 'warning') => (each: CostImport['unreadable'][number]) => ({
    id: `${id} ${word} ${each.line}`,
    cells: [word, `Line ${each.line}`, each.reason],
    tone,
  });
  const rows = [...unreadable.map(row('Unreadable', 'warning')), ...left_out.map(row('Left out'))];
  const columns = ['Row', 'Place', 'Reason'].map((title) => ({ title }));
  return [{ kind: 'table', title: `Not imported from ${name}`, columns, rows, total, empty: '' }];
}

/** How many of the newest files have their skipped rows listed. */
const DETAILED = 3;

export function Bills({ overview }: { overview: Overview }) {
  const listed = useLive(() => relay.json<{ imports: CostImport[] }>('costs/imports'), changesCosts);
  return (
    <Loaded from={listed}>
      {({ imports }) => {
        const newest = imports.toSorted((a, b) => b.imported_at.localeCompare(a.imported_at));
        const widgets = [importsTable(newest, overview.command), ...newest.slice(0, DETAILED).flatMap(rowsNotImported)];
        return (
          <>
            <ImportForm overview={overview} />
            <WidgetList widgets={widgets} />
          </>
        );
      }}
    </Loaded>
  );
}
