import { randomUUID } from 'node:crypto';
import type { Session } from '../../shared/sessions/session.ts';
import type { Call, Changes, Outcome, State } from '../../shared/state.ts';
import { iso } from '../../shared/time.ts';
import type { Journal } from './journal.ts';

type Reaction = (changed: Pick<Session, 'key' | 'realm'>) => Changes | undefined;

export type Core = ReturnType<typeof createCore>;

export function callBy(actor: string): Call {
  return { actor, now: iso(Date.now()), uuid: randomUUID };
}

/** Joins the pure rules to the store: a rule reads `state`, and its changes commit together with their events. */
export function createCore(journal: Journal, state: State, write: (changes: Changes) => void) {
  const reactions: Reaction[] = [];

  function apply(changes: Changes | undefined): void {
    if (!changes) return;
    write(changes);
    for (const event of changes.events ?? []) journal.append(event);
    for (const session of changes.sessions ?? []) {
      for (const react of reactions) {
        for (let next = react(session); next; next = react(session)) apply(next);
      }
    }
  }

  return {
    state,
    journal,
    /** Only inside a transaction. */
    apply,

    /** Lets a higher feature follow a changed session in the same transaction. It is asked until it has no changes. */
    onSession: (react: Reaction) => void reactions.push(react),

    change: (actor: string, rule: (call: Call) => Changes | undefined): Promise<void> =>
      journal.transact(() => apply(rule(callBy(actor)))),

    decide: <T>(actor: string, rule: (call: Call) => Outcome<T>): Promise<T> =>
      journal.transact(() => {
        const { value, changes } = rule(callBy(actor));
        apply(changes);
        return value;
      }),
  };
}
