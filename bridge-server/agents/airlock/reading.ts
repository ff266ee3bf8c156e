import type { Observation, Signal } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { iso, MINUTE } from '../../../shared/time.ts';
import { type Presence, signalOf } from '../claude-code/presence.ts';
import type { Diagnostics } from './client.ts';
import { airlockNotes, type Notes, type RouterNotes } from './notes.ts';
import { advance } from './ring.ts';
import { ACCOUNT, coolingIn, routesIn } from './routes.ts';
import { entryOf, modelFacts, signalsIn } from './translate.ts';

/** A failure that is older than this when it is first seen is history. */
const STALE = 10 * MINUTE;

/** One look at a router. */
export interface Reading {
  url: string;
  diagnostics: Diagnostics;
  models: string[];
  canPin: boolean;
  workdir: string | null;
  presence: Presence | undefined;
}

/** An answer does not tell the router whether the turn is over, or the person is being asked something. */
function lastWord(presence: Presence | undefined): Signal | undefined {
  const signal = presence && signalOf(presence);
  return signal?.is === 'working' ? undefined : signal;
}

/** Leaves out the cooldowns' times, which differ a little at each look. */
function gist({ router, routes, cooling }: Pick<Notes, 'router' | 'routes' | 'cooling'>): string {
  const state = router && [router.instance, router.pinned, router.can_pin, router.live];
  return JSON.stringify([state, routes, cooling.map(({ provider, model }) => [provider, model])]);
}

/**
 * What a reading adds to the `previous` one of that router. `entries` are for the list of events, and `changes` for
 * the session's status and facts. Undefined when it adds nothing.
 */
export function newsIn(reading: Reading, previous: RouterNotes | undefined, session: Session | undefined) {
  const { url, diagnostics, workdir } = reading;
  const { instance_id: instance, profile, events, root_model, pinned_model = null, context } = diagnostics;
  const now = Date.now();
  const at = iso(now);
  const notes = airlockNotes(session);
  const known = previous?.instance === instance ? previous : undefined;
  const { cursor, fresh, gap } = advance(known?.cursor, diagnostics);

  // A router that restarts keeps its port and its Claude Code.
  const since = previous?.since ?? iso(diagnostics.started_at ?? events[0]?.timestamp ?? now);
  const router = { url, instance, profile, since, pinned: pinned_model, can_pin: reading.canPin, live: true, cursor };
  const routes = routesIn(diagnostics, reading.models);
  const native = { under_airlock: true, router, routes, cooling: coolingIn(diagnostics, now) };
  if (!fresh.length && gist(native) === gist(notes)) return undefined;

  const asked = notes.asked && notes.asked.at >= since ? notes.asked.model : root_model;
  const pinChanged = fresh.some(({ kind }) => kind === 'session_model_pinned' || kind === 'session_model_unpinned');
  const pinned = diagnostics.routes && (pinChanged ? (known?.pinned ?? null) : pinned_model);
  const signals = signalsIn(fresh, { routes, asked, pinned }, now);
  const failedAt = signals.findLast(({ signal }) => signal?.is === 'failure')?.at;
  const answered = signals.at(-1)?.signal?.is === 'answer';

  const entries = fresh.map((event) => entryOf(event, now));
  if (gap) {
    entries.unshift({
      at,
      event: { kind: 'events_missed', summary: 'The router may have dropped some events unseen' },
    });
  }
  const facts = {
    ...modelFacts(pinned_model ?? asked, routes),
    ...(context?.input_tokens && { context_tokens: context.input_tokens }),
    ...(workdir && !session?.workdir && { workdir }),
    ...(profile && { profile }),
    native,
  };
  const changes: Observation[] = [
    { at: signals[0]?.at ?? at, facts: { account: ACCOUNT } },
    ...signals,
    { at, facts, signal: answered ? lastWord(reading.presence) : undefined },
  ];
  if (session?.status === 'ended') changes.unshift({ at, signal: { is: 'idle' } });
  return { router, entries, changes, stale: failedAt !== undefined && failedAt < iso(now - STALE) };
}
