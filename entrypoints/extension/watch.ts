import { computed, effect, signal } from '@preact/signals';
import { browser } from 'wxt/browser';
import type { Overview } from '../../shared/api.ts';
import { type ConnectionState, follow } from '../../shared/client/follow.ts';
import { createResource } from '../../shared/client/resource.ts';
import { SECOND } from '../../shared/time.ts';
import { type Link, link, relayOf } from './link.ts';
import { clearSettled, tell, tellMissed } from './notifications.ts';
import { awaitPairing } from './pairing.ts';
import { showCount, showLost, showUnpaired } from './toolbar.ts';

/** Null while the relay is out of reach, and undefined until that is known. */
export const latest = signal<Overview | null>();

const isBusy = computed(() => Boolean(latest.value) || link.value?.stage.is === 'asked');

/** Chrome ends a worker 30 s after its last call of an extension API, even in the middle of a stream. */
function stayAwake(): () => void {
  const timer = setInterval(() => browser.runtime.getPlatformInfo(), 20 * SECOND);
  return () => clearInterval(timer);
}

function watchRelay(paired: Link, stop: AbortSignal): void {
  const relay = relayOf(paired);
  const overview = createResource(relay.overview);
  const state = signal<ConnectionState>('connecting');
  // Notices are told in order, so that the stream does not overtake those that were missed.
  let telling: Promise<unknown> = Promise.resolve();
  const inTurn = (task: () => Promise<unknown>) => {
    telling = telling.then(task).catch(console.warn);
  };

  const effects = [
    effect(() => {
      latest.value = state.value === 'lost' ? null : overview.data.value;
    }),
    effect(() => {
      // Some of what was missed may have been settled since.
      if (state.value === 'live') inTurn(() => tellMissed(paired, relay).then(overview.reload));
    }),
  ];
  stop.addEventListener('abort', () => {
    for (const dispose of effects) dispose();
  });
  follow({ relay, overview, state, signal: stop, onEvent: (event) => event && inTurn(() => tell(paired, event)) });
}

/** Follows whichever relay is linked, and keeps the toolbar and the notifications true to it. */
export function watch(): void {
  effect(() => {
    const current = link.value;
    if (current === undefined) return;
    const stop = new AbortController();
    if (current?.stage.is === 'paired') watchRelay(current, stop.signal);
    else latest.value = null;
    // It rejects only when it is stopped.
    if (current?.stage.is === 'asked') awaitPairing(current, stop.signal).catch(() => {});
    return () => stop.abort();
  });

  effect(() => {
    const overview = latest.value;
    if (overview) {
      showCount(overview);
      clearSettled(overview);
    } else if (overview === null) {
      if (link.value?.stage.is === 'paired') showLost();
      else showUnpaired();
    }
  });

  effect(() => (isBusy.value ? stayAwake() : undefined));
}

/** A worker that has just been woken does not know yet. */
export async function latestOnceKnown(): Promise<Overview | null> {
  const { promise, resolve } = Promise.withResolvers<Overview | null>();
  const dispose = latest.subscribe((overview) => overview !== undefined && resolve(overview));
  return promise.finally(dispose);
}
