import type { Action } from '../approvals/action.ts';
import { DIFF, PERMISSION, PROSE } from '../permissions/prompt.ts';
import { Fields } from './fields.tsx';
import './action-fields.css';

function DiffLine({ line }: { line: string }) {
  if (line.startsWith('+')) return <ins data-tone="good">{line}</ins>;
  if (line.startsWith('-')) return <del data-tone="danger">{line}</del>;
  return <span class={line.startsWith('@@') ? 'faint' : undefined}>{line}</span>;
}

/** A removed line can look like a file's header, so only a pair of headers before a hunk counts as one. */
const FILE_HEADER = /^(--- .*\n\+\+\+ .*\n)(?=@@)/m;

function Diff({ text }: { text: string }) {
  const parts = text.split(FILE_HEADER).flatMap((part, place) => {
    if (place % 2) return <span class="diff-header">{part}</span>;
    return (part.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => <DiffLine line={line} />);
  });
  return <pre class="call diff">{parts}</pre>;
}

function present(label: string, text: string) {
  if (label === DIFF) return <Diff text={text} />;
  if (PROSE.has(label)) return text;
  return label === 'Directory' ? <code>{text}</code> : <pre class="call">{text}</pre>;
}

/** An action's fields, with a permission prompt's call set as code. */
export function ActionFields({ action: { kind, fields } }: { action: Pick<Action, 'kind' | 'fields'> }) {
  if (kind !== PERMISSION) return <Fields fields={fields} />;
  return (
    <div class="permission-fields">
      <Fields fields={fields} present={present} />
    </div>
  );
}
