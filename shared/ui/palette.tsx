import fuzzysort from 'fuzzysort';
import { type LucideIcon, Search } from 'lucide-preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Dialog } from './dialog.tsx';
import './palette.css';

export interface PaletteItem {
  id: string;
  group: string;
  title: string;
  detail?: string;
  /** Searched, but not shown. */
  keywords?: string;
  icon: LucideIcon;
  /** For an item that shows something in the palette's place. */
  staysOpen?: boolean;
  run(): void;
}

const SHOWN = 40;
const SHOWN_PER_GROUP = 7;

function search(items: PaletteItem[], query: string): PaletteItem[] {
  if (!query) {
    return [...Map.groupBy(items, (item) => item.group).values()].flatMap((group) => group.slice(0, SHOWN_PER_GROUP));
  }
  const options = { keys: ['title', 'detail', 'keywords'], limit: SHOWN, threshold: 0.3 };
  return fuzzysort.go(query, items, options).map((result) => result.obj);
}

export function Palette({ items, onClose }: { items: PaletteItem[]; onClose(): void }) {
  const [query, setQuery] = useState('');
  // By id, so that Enter runs what the person chose even if the items change under them.
  const [chosenId, setChosenId] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const results = search(items, query.trim());
  const chosen = results.find((item) => item.id === chosenId) ?? results[0];
  const position = chosen ? results.indexOf(chosen) : -1;

  useLayoutEffect(() => {
    setChosenId(chosen?.id);
    list.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen?.id, query]);

  function run(item: PaletteItem) {
    if (!item.staysOpen) onClose();
    item.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === 'ArrowDown') setChosenId(results[(position + 1) % results.length]?.id);
    else if (event.key === 'ArrowUp') setChosenId(results.at(position - 1)?.id);
    else if (event.key === 'Enter' && chosen) run(chosen);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label="Command palette" class="palette" onClose={onClose}>
      <div class="palette-search">
        <Search />
        <input
          role="combobox"
          aria-label="Search"
          aria-expanded="true"
          aria-controls="palette-results"
          aria-activedescendant={chosen && `palette-result-${position}`}
          placeholder="Search sessions, approvals and commands"
          autocomplete="off"
          spellcheck={false}
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setChosenId(undefined);
          }}
          onKeyDown={onKeyDown}
        />
        <kbd>Esc</kbd>
      </div>
      <div ref={list} id="palette-results" role="listbox" aria-label="Results">
        {results.map((item, index) => (
          <button
            key={item.id}
            id={`palette-result-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={item === chosen}
            onPointerMove={() => setChosenId(item.id)}
            onClick={() => run(item)}
          >
            <item.icon />
            <span class="palette-title truncate">{item.title}</span>
            <span class="palette-detail truncate faint">{item.detail}</span>
            <small class="faint">{item.group}</small>
          </button>
        ))}
      </div>
      {!chosen && <p class="palette-empty faint">Nothing matches.</p>}
    </Dialog>
  );
}
