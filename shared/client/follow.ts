import type { Signal } from '@preact/signals';
import pRetry from 'p-retry';
import type { Overview } from '../api.ts';
import type { JournalEvent } from '../events.ts';
import { SESSION_UPDATED } from '../sessions/observe.ts';
import { SECOND } from '../time.ts';
import type { Connection } from './connection.ts';
import { paced, type Resource, sleep } from './resource.ts';

export const PATIENTLY = { retries: Number.POSITIVE_INFINITY, minTimeout: 250, maxTimeout: 4 * SECOND };

/**
 * An overview costs more with each session, so routine reports reload it less often: once a second with 500.
 * A block or a proposal has an event of its own, and does not wait.
 */
const REST_PER_SESSION = 2;

/** A meter can move with no event in the journal, and a relay that is suspended leaves its stream open. */
const CHECK_PERIOD = 20 * SECOND;

export type ConnectionState = 'connecting' | 'live' | 'lost';

interface Follower {
  relay: Pick<Connection, 'events'>;
  overview: Resource<Overview>;
  state: Signal<ConnectionState>;
  signal: AbortSignal;
  /** Told of every event, and called without one when events may have been missed. */
  onEvent?(event?: JournalEvent): void;
}

/** Holds the event stream open, and keeps the overview current. */
export async function follow({ relay, overview, state, signal, onEvent }: Follower): Promise<void> {
  let hangUp = new AbortController();
  /** Every connection starts from a fresh overview, which also replaces a cursor that has expired. */
  async function connect() {
    await overview.reload();
    const cursor = overview.data.peek()?.last_event_id;
    if (cursor === undefined || overview.problem.peek()) throw new Error('The overview did not load.');
    hangUp = new AbortController();
    return relay.events(cursor, AbortSignal.any([signal, hangUp.signal]));
  }
  let lastHeard = 0;
  const isBehind = () => (overview.data.peek()?.last_event_id ?? 0) < lastHeard;
  // A needless reload would count as a flood, and slow the next one that matters.
  const reloadAtLeisure = paced(
    async () => isBehind() && overview.reload(),
    () => (overview.data.peek()?.sessions.length ?? 0) * REST_PER_SESSION,
  );
  function write({ data }: { data: string }) {
    const event: JournalEvent = JSON.parse(data);
    lastHeard = event.id;
    onEvent?.(event);
    if (event.category === 'agent' || event.kind === SESSION_UPDATED) reloadAtLeisure();
    // What a tool changes has an event of its own, and a reload would compete with the agent's next call.
    else if (event.category !== 'tool') overview.reload();
  }
  function markLost() {
    if (!signal.aborted) state.value = 'lost';
  }

  async function keepChecking() {
    for (await sleep(CHECK_PERIOD); !signal.aborted; await sleep(CHECK_PERIOD)) {
      await overview.reload();
      if (overview.problem.peek()) hangUp.abort();
    }
  }

  void keepChecking();
  state.value = 'connecting';
  while (!signal.aborted) {
    try {
      const stream = await pRetry(connect, { ...PATIENTLY, signal, onFailedAttempt: markLost });
      if (state.peek() === 'lost') onEvent?.();
      state.value = 'live';
      await stream.pipeTo(new WritableStream({ write }));
    } catch {
      // A stream that breaks and one that ends have the same remedy.
    }
    markLost();
    await sleep(PATIENTLY.minTimeout);
  }
}
