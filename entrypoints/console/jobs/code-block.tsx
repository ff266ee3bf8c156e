import { useEffect, useMemo, useState } from 'preact/hooks';
import { clip, visible } from '../../../shared/text.ts';
import { CopyButton } from '../../../shared/ui/copy.tsx';
import '../parts/journal-list.css';
import { type CodeRow, fragmentRows, patchRows } from './code-rows.ts';
import './code-block.css';
import type { Token } from './highlight.ts';

const LONGEST_PREVIEW = 4000;
const MOST_ROWS = 400;
const LONGEST_ROW = 1000;
const SIGNS = { added: '+', removed: '−', plain: '', note: '' };

function Caption({ title, text, isCut }: { title: string; text: string; isCut: boolean }) {
  return (
    <figcaption>
      <span>
        {title} {isCut && <span class="faint">· shortened; Copy has it all</span>}
      </span>
      <CopyButton text={text} label={`Copy ${title.toLowerCase()}`} iconOnly />
    </figcaption>
  );
}

export function TextPreview({ title, text }: { title: string; text: string }) {
  return (
    <figure class="json-block">
      <Caption title={title} text={text} isCut={text.length > LONGEST_PREVIEW} />
      <pre>{visible(clip(text, LONGEST_PREVIEW).replaceAll('\r\n', '\n'))}</pre>
    </figure>
  );
}

/** Until the highlighter has loaded, and if it never does, the code shows without colour. */
function useTokens(rows: CodeRow[], path: string): Token[][] {
  const code = rows.map(({ kind, text }) => (kind === 'note' ? '' : text)).join('\n');
  const [coloured, setColoured] = useState<{ code: string; lines: Token[][] }>();
  useEffect(() => {
    import('./highlight.ts')
      .then(({ highlight }) => setColoured({ code, lines: highlight(code, path) }))
      .catch(() => {});
  }, [code, path]);
  return coloured?.code === code ? coloured.lines : [];
}

interface Props {
  title: string;
  text: string;
  path: string;
  isPatch?: boolean;
}

export function CodeBlock({ title, text, path, isPatch = false }: Props) {
  const all = useMemo(() => (isPatch ? patchRows : fragmentRows)(text), [text]);
  const rows = all.slice(0, MOST_ROWS).map((row) => ({ ...row, text: visible(clip(row.text, LONGEST_ROW)) }));
  const isCut = all.length > MOST_ROWS || all.some((row) => row.text.length > LONGEST_ROW);
  const tokens = useTokens(rows, path);
  return (
    <figure class="json-block code-block" aria-label={title}>
      <Caption title={title} text={text} isCut={isCut} />
      <div>
        {!rows.length && <p class="faint">Empty</p>}
        <table>
          <tbody>
            {rows.map(({ kind, numbers, text }, line) => (
              <tr key={line} data-kind={kind}>
                {numbers.map((number, gutter) => (
                  <th key={gutter}>{number}</th>
                ))}
                {isPatch && <th class="sign">{SIGNS[kind]}</th>}
                <td>
                  {(kind !== 'note' && tokens[line]?.map((token) => <span class={token.scope}>{token.text}</span>)) ||
                    text}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
