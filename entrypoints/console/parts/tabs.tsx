import type { ComponentChildren } from 'preact';
import { useId, useState } from 'preact/hooks';
import './tabs.css';

/** Each panel under its tab's name, in order. Only the chosen one is rendered. */
export function Tabs({ label, panels }: { label: string; panels: Record<string, ComponentChildren> }) {
  const id = useId();
  const names = Object.keys(panels);
  const [picked, setPicked] = useState('');
  const place = Math.max(names.indexOf(picked), 0);
  const chosen = names[place] ?? '';

  function onKeyDown({ key }: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: names.length - 1 }[key];
    if (step) document.getElementById(`${id}-${(place + step) % names.length}`)?.focus();
  }

  return (
    <div class="tabs">
      <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {names.map((name, index) => (
          <button
            key={name}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === place}
            tabIndex={index === place ? 0 : -1}
            onFocus={() => setPicked(name)}
            onClick={() => setPicked(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={chosen} class="page" role="tabpanel" aria-labelledby={`${id}-${place}`}>
        {panels[chosen]}
      </div>
    </div>
  );
}
