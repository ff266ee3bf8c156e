import type { Action } from '../../../shared/approvals/action.ts';
import type { EventQuery, JournalEvent, NewEvent } from '../../../shared/events.ts';
import { forkKey, type Handoff } from '../../../shared/handoffs/handoff.ts';
import type { Cooldown } from '../../../shared/sessions/cooldown.ts';
import type { Meter } from '../../../shared/sessions/headroom.ts';
import { SESSION_UPDATED } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import type { Changes, State } from '../../../shared/state.ts';
import { simulatedAgents } from './agents.ts';

/** The whole world is stored on each change, so its log is kept short. */
const EVENTS_KEPT = 1000;

/** All of the demo's state. It is replaced, never changed, so undoing is keeping the old one. */
export interface World {
  /** The build that wrote it. Another's may have other shapes. */
  build: string;
  seeded_at: string;
  sessions: Session[];
  cooldowns: Cooldown[];
  meters: Meter[];
  actions: Action[];
  handoffs: Handoff[];
  events: JournalEvent[];
}

export function emptyWorld(build: string, seeded_at: string): World {
  return { build, seeded_at, sessions: [], cooldowns: [], meters: [], actions: [], handoffs: [], events: [] };
}

/** An entry that is replaced keeps its place. */
function upsert<T>(known: T[], changed: T[] | undefined, keyOf: (entry: T) => string): T[] {
  return [...new Map([...known, ...(changed ?? [])].map((entry) => [keyOf(entry), entry])).values()];
}

export function withChanges(world: World, changes: Changes): World {
  return {
    ...world,
    sessions: upsert(world.sessions, changes.sessions, ({ key }) => key),
    cooldowns: changes.cooldowns ?? world.cooldowns,
    meters: changes.meters ?? world.meters,
    actions: upsert(world.actions, changes.actions, ({ id }) => id),
    handoffs: upsert(world.handoffs, changes.handoffs, ({ id }) => id),
  };
}

export const lastEventId = ({ events }: World) => events.at(-1)?.id ?? 0;

export function withEvent(world: World, event: NewEvent): World {
  return { ...world, events: [...world.events, { ...event, id: lastEventId(world) + 1 }].slice(-EVENTS_KEPT) };
}

function matching({ events }: World, query: EventQuery): JournalEvent[] {
  const { categories, session_key, kinds = [], since_id = 0, before_id = Infinity } = query;
  return events
    .filter(({ id, kind }) => id > since_id && id < before_id && kind !== SESSION_UPDATED)
    .filter(({ category, kind }) => categories.includes(category) && (!kinds.length || kinds.includes(kind)))
    .filter((event) => session_key === undefined || event.session_key === session_key);
}

export function stateOver(world: () => World): State {
  return {
    ...simulatedAgents,
    sessions: () => world().sessions.filter(({ dismissed }) => !dismissed),
    session: (key) => world().sessions.find((session) => session.key === key),
    cooldowns: () => world().cooldowns,
    meters: () => world().meters,
    isPaused: () => false,
    action: (id) => world().actions.find((action) => action.id === id),
    openActions: () => world().actions.filter(({ status }) => status === 'pending' || status === 'approved'),
    handoff: (id) => world().handoffs.find((handoff) => handoff.id === id),
    latestHandoff: (key) => world().handoffs.findLast(({ session_key }) => session_key === key),
    parentHandoff: (key) => world().handoffs.findLast((handoff) => forkKey(handoff) === key),
    events(query) {
      const found = matching(world(), query);
      return query.since_id === undefined ? found.slice(-query.limit) : found.slice(0, query.limit);
    },
    countEvents: (query) => matching(world(), query).length,
  };
}
