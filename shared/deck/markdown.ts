import { visible } from '../text.ts';
import { DATA_NOTICE } from './brief.ts';
import type { Holdings } from './holdings.ts';
import { mermaid } from './mermaid.ts';
import type { Component } from './model.ts';
import { list } from './sections.ts';

const RECENT = 20;

/** Stored text never starts a line, so only inline syntax, and what GitHub would turn into a link, needs escaping. */
const plain = (text: string) =>
  visible(text.replace(/\s+/g, ' ')).replace(/[\\`*_~[\]<>&|#$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');

function table(title: string, columns: string[], rows: string[][]): string[] {
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => row.map(plain))];
  return rows.length ? [`## ${title}`, lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')] : [];
}

const recent = (title: string, columns: string[], rows: string[][]) =>
  table(
    rows.length > RECENT ? `${title} (the latest ${RECENT} of ${rows.length})` : title,
    columns,
    rows.slice(0, RECENT),
  );

function diagram(components: Component[]): string[] {
  if (!components.length) return [];
  const drawn = mermaid(components);
  const blocks = drawn ? [`\`\`\`mermaid\n${drawn}\n\`\`\``, 'Dashed is planned, and faint is external.'] : undefined;
  return ['## Map', ...(blocks ?? ['It is too large for Mermaid to draw. The console draws it.'])];
}

/** BRIDGE.md. It has no time in it, so it changes only when the project does. */
export function bridgeMarkdown(held: Holdings): string {
  const { name, summary } = held.project;
  const components = list.components(held);
  const blocks = [
    `# ${plain(name)}`,
    `> ${DATA_NOTICE}`,
    ...(summary ? [`Summary: ${plain(summary)}`] : []),
    ...diagram(components),
    ...table(
      'Components',
      ['Id', 'Name', 'Level', 'Status', 'Source files', 'Test files', 'Paths', 'Uses', 'Summary'],
      components.map((one) => [
        ...[one.id, one.name, one.level, one.status, `${one.files?.source ?? ''}`, `${one.files?.tests ?? ''}`],
        ...[one.paths.join(', '), one.uses.map(({ to }) => to).join(', '), one.summary],
      ]),
    ),
    ...table(
      'Flows',
      ['Flow', 'Step', 'From', 'To', 'What happens'],
      list
        .flows(held)
        .flatMap((flow) => flow.steps.map(({ from, to, text }, at) => [flow.name, `${at + 1}`, from, to, text])),
    ),
    ...table(
      'Open tasks',
      ['Id', 'Priority', 'Status', 'Title', 'Labels', 'Notes'],
      list
        .tasks(held)
        .map((task) => [task.id, task.priority, task.status, task.title, task.labels.join(', '), task.notes]),
    ),
    ...table(
      'Ideas',
      ['Id', 'Title', 'Labels', 'Notes'],
      list.ideas(held).map((idea) => [idea.id, idea.title, idea.labels.join(', '), idea.notes]),
    ),
    ...table(
      'Decisions that wait',
      ['Id', 'Question', 'Options', 'Context'],
      list.decisions(held).map(({ id, question, options, context }) => [id, question, options.join('; '), context]),
    ),
    ...table(
      'Answered decisions',
      ['Id', 'Question', 'Answer'],
      list.answers(held).map(({ id, question, answer }) => [id, question, answer ?? '']),
    ),
    ...recent(
      'Runs',
      ['Day (UTC)', 'By', 'Outcome', 'Summary', 'Labels'],
      list
        .runs(held)
        .map((run) => [run.updated_at.slice(0, 10), run.author, run.outcome, run.summary, run.labels.join(', ')]),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
