import { ArrowUp } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { Button } from '../../../shared/ui/button.tsx';
import type { Say } from '../widgets/widget-list.tsx';

/** `last` is what the up arrow brings back. */
export function Composer({ last, onSay }: { last: string | undefined; onSay: Say }) {
  const [draft, setDraft] = useState('');

  function send(text: string) {
    if (!text.trim()) return;
    setDraft('');
    onSay(text.trim());
  }

  return (
    <div class="composer">
      <textarea
        aria-label="Message"
        aria-keyshortcuts="/"
        placeholder="Ask, or filter: tasks p0 area:ai"
        rows={1}
        value={draft}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.isComposing || event.shiftKey) return;
          if (event.key === 'Enter') send(event.currentTarget.value);
          else if (event.key === 'ArrowUp' && !draft && last) setDraft(last);
          else return;
          event.preventDefault();
        }}
      />
      <Button look={draft.trim() ? 'primary' : 'quiet'} label="Send" onPress={() => send(draft)}>
        <ArrowUp />
      </Button>
    </div>
  );
}
