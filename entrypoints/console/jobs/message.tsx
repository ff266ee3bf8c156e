import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { clip, visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';

const FOLDED = 6000;

interface Props {
  from: string;
  text: string;
  /** Set for what the agent was given, as against what it said. */
  given?: boolean;
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Message({ from, text, given = false, aside, children }: Props) {
  const [whole, setWhole] = useState(false);
  const isFolded = given && !whole && text.length > FOLDED;
  return (
    <li class="stack message" data-given={given}>
      <header class="row">
        <strong class="truncate">{visible(from)}</strong>
        {aside}
      </header>
      {text && <p>{visible((isFolded ? clip(text, FOLDED) : text).replaceAll('\r\n', '\n'))}</p>}
      {isFolded && <Button onPress={() => setWhole(true)}>Show all {text.length.toLocaleString()} characters</Button>}
      {children}
    </li>
  );
}
