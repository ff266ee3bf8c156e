import { useState } from 'preact/hooks';
import type { HandoffView } from '../../../shared/handoffs/handoff.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { Fields } from '../../../shared/ui/fields.tsx';
import { percent } from '../../../shared/ui/format.ts';
import { Gauge } from '../../../shared/ui/gauge.tsx';

const LINES_AT_FIRST = 4;
const CHARACTERS_AT_FIRST = 160;

/** Folded, it says how much there is, so nobody approves a long text thinking that it was short. */
function LongText({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const lines = text.split('\n').length;
  const folds = lines > LINES_AT_FIRST || text.length > CHARACTERS_AT_FIRST;
  return (
    <div class="long-text" data-folded={folds && !open}>
      {folds && (
        <Button look="quiet" onPress={() => setOpen(!open)}>
          {open ? 'Show less' : `Show all ${text.length.toLocaleString('en-US')} characters`}
        </Button>
      )}
      <pre>{text}</pre>
    </div>
  );
}

/** The terms as the relay recorded them. Those of a transfer get a meter and a fold, and lose no text. */
export function Preview({ handoff: { preview, transfer } }: { handoff: HandoffView }) {
  function present(label: string, text: string) {
    if (transfer && label === 'Added') return <LongText text={text} />;
    if (!transfer || label !== 'Size') return text;
    const share = transfer.tokens / transfer.window;
    return (
      <div class="transfer-size">
        {text}
        <div class="row">
          <Gauge label="Share of the window" value={share} tone="info" />
          <span class="faint">{share < 0.01 ? 'under 1%' : percent(share)}</span>
        </div>
      </div>
    );
  }
  return <Fields fields={preview} present={present} />;
}
