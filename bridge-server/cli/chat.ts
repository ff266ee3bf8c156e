import { amountText } from '../../shared/amount.ts';
import type { Amount, Column, Reply, Widget } from '../../shared/deck/view.ts';
import { label, visible } from '../../shared/text.ts';
import { relative } from '../../shared/time.ts';
import { connectToRelay } from './client.ts';
import { answer, bold, type Common, table } from './output.ts';

const LONGEST_CELL = 80;

function cellText(cell: string | Amount, { unit = 'count' }: Partial<Column> = {}): string {
  if (unit === 'time') return relative(String(cell), Date.now());
  return typeof cell === 'string' ? label(cell, LONGEST_CELL) : amountText(cell, unit);
}

function rowsOf(widget: Widget): string[][] {
  switch (widget.kind) {
    case 'stats':
      return widget.stats.map(({ label, value, unit, cap, note = '' }) => [
        label,
        amountText(value, unit) + (cap ? ` of ${amountText(cap, unit)}` : ''),
        note,
      ]);
    case 'table': {
      const { columns, rows, total, empty } = widget;
      const body = rows.map(({ cells }) => cells.map((cell, column) => cellText(cell, columns[column])));
      const more = total > rows.length ? [[`+${total - rows.length}`]] : [];
      return rows.length ? [columns.map(({ title }) => title.toUpperCase()), ...body, ...more] : [[empty]];
    }
    case 'bars':
    case 'time_series':
      return [
        ['', ...widget.series.map((name) => name.toUpperCase())],
        ...widget.points.map(({ label, values }) => [label, ...values.map((value) => amountText(value, widget.unit))]),
      ];
    case 'map':
      return widget.nodes
        .filter(({ status }) => widget.show === 'vision' || status !== 'planned')
        .map(({ id, level, status, uses }) => [id, level, status, uses.map(({ to }) => `-> ${to}`).join(' ')]);
    case 'flow':
      return widget.steps.map(({ from, to, text }) => [`${from} -> ${to}`, text]);
  }
}

export async function chat(common: Common, text: string, { project }: { project?: string }): Promise<void> {
  const time_zone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  const reply = await connectToRelay(common.paths).post<Reply>('deck/chat', { text, project, time_zone });
  const widgets = reply.view?.widgets.map((widget) => `${bold(visible(widget.title))}\n${table(rowsOf(widget))}`) ?? [];
  const approval = reply.approval ? [`Run "bridgedeck approve ${reply.approval.action_id}".`] : [];
  answer(common, reply, [visible(reply.messages.join('\n')), ...widgets, ...approval].join('\n\n'));
}
