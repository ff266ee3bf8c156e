import { signal } from '@preact/signals';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { type ConnectionState, follow } from '../../../shared/client/follow.ts';
import { createResource, type Resource } from '../../../shared/client/resource.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { DAY } from '../../../shared/time.ts';
import { relay, token } from './client.ts';

export const connection = signal<ConnectionState>('connecting');

/** Each is told of every event, and is called without one when events may have been missed. */
const listeners = new Set<(event?: JournalEvent) => void>();

function tellListeners(event?: JournalEvent): void {
  for (const listener of listeners) listener(event);
}

/** Holds the event stream open, and keeps the overview current. */
export function useOverview(): Resource<Overview> {
  const overview = useMemo(() => createResource(relay.overview), []);
  useLayoutEffect(() => {
    const unmounted = new AbortController();
    follow({ relay, overview, state: connection, signal: unmounted.signal, onEvent: tellListeners });
    return () => unmounted.abort();
  }, [overview]);
  const { meters = [], grants = [], tab_grants = [] } = overview.data.value ?? {};
  const ends = [...grants, ...tab_grants].map(({ until }) => until);
  useDeadlines([...meters.map(({ resets_at }) => resets_at), ...ends], overview.reload);
  return overview;
}

type Concerns = (event: JournalEvent) => boolean;

/** Loads now, and again after each event that `concerns` it, until the function that it returns is called. */
function keepCurrent({ reload }: Resource<unknown>, concerns: Concerns): () => void {
  const listener = (event?: JournalEvent) => {
    if (!event || concerns(event)) reload();
  };
  listeners.add(listener);
  reload();
  return () => listeners.delete(listener);
}

/** To load something else, change the component's key. */
export function useLive<T>(load: () => Promise<T>, concerns: Concerns): Resource<T> {
  const resource = useMemo(() => createResource(load), []);
  useLayoutEffect(() => keepCurrent(resource, concerns), []);
  return resource;
}

/** For what outlives its view, so that coming back shows it at once. It is forgotten with the token. */
export function perSignIn<T>(make: () => T): () => T {
  let made: T | undefined;
  token.subscribe(() => {
    made = undefined;
  });
  return () => (made ??= make());
}

/** For what `perSignIn` holds. Its last answer is painted first, so that loading the next does not compete with that. */
export function useKeptCurrent(resource: Resource<unknown>, concerns: Concerns): void {
  useEffect(() => keepCurrent(resource, concerns), [resource]);
}

/** Cooldowns and approvals end by the clock, with no event to say so. */
export function useDeadlines(deadlines: (string | null | undefined)[], onPassed: () => void): void {
  // One that passes between a load and its render, or just before a later render, must still be heard of.
  const heardUntil = useRef(Date.now());
  useEffect(() => {
    const unheard = deadlines.map((at) => (at ? Date.parse(at) : 0)).filter((time) => time > heardUntil.current);
    if (!unheard.length) return;
    function hear() {
      heardUntil.current = Date.now();
      onPassed();
    }
    // A timer cannot hold a span of weeks, and may fire a moment early.
    const timer = setTimeout(hear, Math.min(Math.min(...unheard) - Date.now(), DAY) + 50);
    return () => clearTimeout(timer);
  });
}
