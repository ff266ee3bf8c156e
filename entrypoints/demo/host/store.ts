import { signal } from '@preact/signals';
import { openDB } from 'idb';
import type { NewEvent } from '../../../shared/events.ts';
import { SECOND } from '../../../shared/time.ts';
import { emptyWorld, lastEventId, type World, withEvent } from './world.ts';

const NAME = 'bridgedeck-demo';
const KEY = 'current';

export type Store = Awaited<ReturnType<typeof openStore>>;

/** The journal over IndexedDB. Each transaction starts from what is stored, so that tabs share one world. */
export async function openStore() {
  const db = await openDB<{ worlds: { key: string; value: World } }>(NAME, 1, {
    upgrade: (created) => void created.createObjectStore('worlds'),
  });
  const otherTabs = new BroadcastChannel(NAME);
  let world = emptyWorld('', '');
  const committed = signal(world);

  async function transact<T>(work: () => T): Promise<T> {
    const { store, done } = db.transaction('worlds', 'readwrite');
    const before = (await store.get(KEY)) ?? world;
    world = before;
    try {
      const value = work();
      const result = world;
      await Promise.all([result !== before && store.put(result, KEY), done]);
      committed.value = result;
      if (result !== before) otherTabs.postMessage(null);
      return value;
    } catch (error) {
      world = before;
      throw error;
    }
  }

  otherTabs.onmessage = () => transact(() => {});

  function replace(change: (current: World) => World): void {
    world = change(world);
  }

  return {
    transact,
    /** As the running transaction has left it so far. */
    world: () => world,
    /** For views to follow. */
    committed,
    /** Only inside `transact`. */
    replace,
    append: (event: NewEvent) => replace((current) => withEvent(current, event)),
    events: { lastId: () => lastEventId(world) },

    async waitWhile(unchanged: () => boolean, seconds: number, cancelled: AbortSignal): Promise<void> {
      const stop = AbortSignal.any([cancelled, AbortSignal.timeout(Math.ceil(seconds * SECOND))]);
      const { promise, resolve, reject } = Promise.withResolvers<void>();
      stop.addEventListener('abort', () => resolve());
      const unsubscribe = committed.subscribe(() => {
        try {
          if (stop.aborted || !unchanged()) resolve();
        } catch (error) {
          reject(error);
        }
      });
      await promise.finally(unsubscribe);
    },
  };
}
