import { signal } from '@preact/signals';
import pRetry from 'p-retry';
import { useEffect, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { DAY, SECOND } from '../../../shared/time.ts';
import { relay } from './client.ts';
import { createResource, type Resource, sleep } from './resource.ts';

export const PATIENTLY = { retries: Number.POSITIVE_INFINITY, minTimeout: 250, maxTimeout: 4 * SECOND };

/** A meter can move with no event in the journal. */
const METER_REFRESH = 20 * SECOND;

export const connection = signal<'connecting' | 'live' | 'lost'>('connecting');

/** Each is told of every event, and is called without one when events may have been missed. */
const listeners = new Set<(event?: JournalEvent) => void>();

/** Every connection starts from a fresh overview, which also replaces a cursor that has expired. */
async function connect(overview: Resource<Overview>, signal: AbortSignal) {
  await overview.reload();
  const cursor = overview.data.peek()?.last_event_id;
  if (cursor === undefined || overview.problem.peek()) throw new Error('The overview did not load.');
  return relay.events(cursor, signal);
}

async function follow(overview: Resource<Overview>, signal: AbortSignal): Promise<void> {
  function write({ data }: { data: string }) {
    const event: JournalEvent = JSON.parse(data);
    for (const listener of listeners) listener(event);
    overview.reload();
  }
  function markLost() {
    if (!signal.aborted) connection.value = 'lost';
  }

  connection.value = 'connecting';
  while (!signal.aborted) {
    try {
      const stream = await pRetry(() => connect(overview, signal), { ...PATIENTLY, signal, onFailedAttempt: markLost });
      if (connection.peek() === 'lost') for (const listener of listeners) listener();
      connection.value = 'live';
      await stream.pipeTo(new WritableStream({ write }));
    } catch {
      // A stream that breaks and one that ends have the same remedy.
    }
    markLost();
    await sleep(PATIENTLY.minTimeout);
  }
}

/** Holds the event stream open, and keeps the overview current. */
export function useOverview(): Resource<Overview> {
  const overview = useMemo(() => createResource(relay.overview), []);
  useLayoutEffect(() => {
    const unmounted = new AbortController();
    follow(overview, unmounted.signal);
    const timer = setInterval(() => document.hidden || overview.reload(), METER_REFRESH);
    return () => {
      unmounted.abort();
      clearInterval(timer);
    };
  }, [overview]);
  const { meters = [], grants = [] } = overview.data.value ?? {};
  useDeadlines([...meters.map(({ resets_at }) => resets_at), ...grants.map(({ until }) => until)], overview.reload);
  return overview;
}

/** Loads on mount, and again after each event that `concerns` it. To load something else, change the component's key. */
export function useLive<T>(load: () => Promise<T>, concerns: (event: JournalEvent) => boolean): Resource<T> {
  const resource = useMemo(() => createResource(load), []);
  useLayoutEffect(() => {
    const listener = (event?: JournalEvent) => {
      if (!event || concerns(event)) resource.reload();
    };
    listeners.add(listener);
    resource.reload();
    return () => {
      listeners.delete(listener);
    };
  }, [resource]);
  return resource;
}

/** Cooldowns and approvals end by the clock, with no event to say so. */
export function useDeadlines(deadlines: (string | null | undefined)[], onPassed: () => void): void {
  useEffect(() => {
    const ahead = deadlines.map((at) => (at ? Date.parse(at) - Date.now() : 0)).filter((span) => span > 0);
    if (!ahead.length) return;
    // A timer cannot hold a span of weeks, and may fire a moment early.
    const timer = setTimeout(onPassed, Math.min(...ahead, DAY) + 50);
    return () => clearTimeout(timer);
  });
}
