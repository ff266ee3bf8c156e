import { effect, signal } from '@preact/signals';
import { Monitor, Moon, Sun, SunMoon } from 'lucide-preact';

const KEY = 'bridgedeck-appearance';
const ICONS = { System: Monitor, Light: Sun, Dark: Moon };

/** A browser may refuse its storage. The choice then lasts as long as the tab. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const appearance = signal(withStorage((storage) => storage.getItem(KEY)) ?? 'System');

effect(() => {
  document.documentElement.dataset.appearance = appearance.value;
});

function choose(name: string): void {
  appearance.value = name;
  withStorage((storage) => (name === 'System' ? storage.removeItem(KEY) : storage.setItem(KEY, name)));
}

export function Appearance() {
  return (
    <div class="rail-item appearance">
      <SunMoon />
      <span>Appearance</span>
      <div class="row">
        {Object.entries(ICONS).map(([name, Icon]) => (
          <button
            key={name}
            type="button"
            title={name}
            aria-label={`${name} appearance`}
            aria-pressed={name === appearance.value}
            onClick={() => choose(name)}
          >
            <Icon />
          </button>
        ))}
      </div>
    </div>
  );
}
