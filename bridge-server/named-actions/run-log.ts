import * as z from 'zod';
import { type Action, decision } from '../../shared/approvals/action.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import type { Outcome } from './execute.ts';

const RUNNING = 'named-actions:running';
const FINISHED = 'deck_action_finished';

const INTERRUPTED: Outcome = {
  ok: false,
  ending: 'was cut short, as the relay stopped. Check what it did before you ask again',
  output: '',
};

const outcomeSchema = z.object({ ok: z.boolean(), ending: z.string(), output: z.string() });

/** As with a job's observations, this stands in place of a session's key. */
const keyOf = (id: string) => `action:${id}`;

/** Which actions are running, and how each one ended. */
export function runLog(db: Database, core: Core, announce: (title: string, body: string) => void) {
  const running = () => db.note<{ id: string; name: string }[]>(RUNNING) ?? [];

  async function finish(action: Action, outcome: Outcome): Promise<void> {
    const summary = `${action.title} ${outcome.ending}`.replace(/^Run /, '');
    await core.change('relay', (call) => {
      db.setNote(
        RUNNING,
        running().filter(({ id }) => id !== action.id),
      );
      return {
        events: [decision({ ...action, session_key: keyOf(action.id) }, call, FINISHED, summary, { ...outcome })],
      };
    });
    if (!outcome.ok) announce('An action failed', `${summary}.`);
  }

  return {
    finish,

    /** Only inside a transaction. */
    start(id: string, name: string): void {
      if (running().some((other) => other.name === name)) {
        throw new Refusal('ALREADY_RUNNING', `"${name}" is still running.`, 'Approve this when it has ended.');
      }
      db.setNote(RUNNING, [...running(), { id, name }]);
    },

    async recover(): Promise<void> {
      for (const action of running().flatMap(({ id }) => core.state.action(id) ?? []))
        await finish(action, INTERRUPTED);
    },

    outcome(id: string): Outcome | undefined {
      const [event] = core.state.events({ categories: ['decision'], session_key: keyOf(id), limit: 1 });
      return event && outcomeSchema.parse(event.data);
    },

    newest: (limit: number) => core.state.events({ categories: ['decision'], kinds: [FINISHED], limit }).toReversed(),
  };
}
