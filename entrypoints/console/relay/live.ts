import { signal } from '@preact/signals';
import { useEffect, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { type ConnectionState, follow } from '../../../shared/client/follow.ts';
import { createResource, type Resource } from '../../../shared/client/resource.ts';
import type { JournalEvent } from '../../../shared/events.ts';
import { DAY, SECOND } from '../../../shared/time.ts';
import { relay, token } from './client.ts';

/** A meter can move with no event in the journal. */
const METER_REFRESH = 20 * SECOND;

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
  return useKeptCurrent(
    useMemo(() => createResource(load), []),
    concerns,
  );
}

/** For what outlives its view, so that coming back shows it at once. It is forgotten with the token. */
export function perSignIn<T>(make: () => T): () => T {
  let made: T | undefined;
  token.subscribe(() => {
    made = undefined;
  });
  return () => (made ??= make());
}

export function useKeptCurrent<T>(resource: Resource<T>, concerns: (event: JournalEvent) => boolean): Resource<T> {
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
