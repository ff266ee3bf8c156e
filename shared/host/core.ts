import { Refusal } from '../refusal.ts';
import type { Session } from '../sessions/session.ts';
import { type Call, type Changes, type Outcome, type State, Unprepared } from '../state.ts';
import { iso } from '../time.ts';
import type { Journal } from './ports.ts';

const MOST_PREPARATIONS = 4;

type Reaction = (changed: Pick<Session, 'key' | 'realm'>) => Changes | undefined;

export type Core<Store extends Journal = Journal> = ReturnType<typeof createCore<Store>>;

export function callBy(actor: string): Call {
  return { actor, now: iso(Date.now()), uuid: () => crypto.randomUUID() };
}

/** Joins the pure rules to the store: a rule reads `state`, and its changes commit together with their events. */
export function createCore<Store extends Journal>(journal: Store, state: State, write: (changes: Changes) => void) {
  const reactions: Reaction[] = [];
  const actionReactions: (() => Changes | undefined)[] = [];

  function apply(changes: Changes | undefined): void {
    if (!changes) return;
    write(changes);
    for (const event of changes.events ?? []) journal.append(event);
    for (const session of changes.sessions ?? []) {
      for (const react of reactions) {
        for (let next = react(session); next; next = react(session)) apply(next);
      }
    }
    if (changes.actions?.length) for (const react of actionReactions) apply(react());
  }

  async function decide<T>(actor: string, rule: (call: Call) => Outcome<T>): Promise<T> {
    for (let tries = 0; tries < MOST_PREPARATIONS; tries++) {
      try {
        return await journal.transact(() => {
          const { value, changes } = rule(callBy(actor));
          apply(changes);
          return value;
        });
      } catch (error) {
        if (!(error instanceof Unprepared)) throw error;
        await error.work;
      }
    }
    throw new Refusal('ROUTE_UNAVAILABLE', 'The session keeps changing while it is read.', 'Wait until its turn ends.');
  }

  return {
    state,
    journal,
    /** Only inside a transaction. */
    apply,

    /** Lets a higher feature follow a changed session in the same transaction. It is asked until it has no changes. */
    onSession: (react: Reaction) => void reactions.push(react),

    /** The same, for a feature that follows the open actions. */
    onActions: (react: () => Changes | undefined) => void actionReactions.push(react),

    change: (actor: string, rule: (call: Call) => Changes | undefined): Promise<void> =>
      decide(actor, (call) => ({ value: undefined, changes: rule(call) ?? {} })),

    decide,
  };
}
