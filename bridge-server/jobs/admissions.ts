import { hash } from 'node:crypto';
import * as z from 'zod';
import {
  type Action,
  type Field,
  newAction,
  pendingActions,
  propose,
  spend,
  statusAt,
} from '../../shared/approvals/action.ts';
import type { Executor } from '../../shared/host/gateway.ts';
import { isInBrowser } from '../../shared/jobs/abilities.ts';
import type { NeedsApproval } from '../../shared/jobs/api.ts';
import { clientOf, PERSON, REQUEST } from '../../shared/jobs/privacy.ts';
import { activeTabGrants, TAB_GRANT } from '../../shared/jobs/tab-grants.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { after, clockTime, HOUR, iso } from '../../shared/time.ts';
import { json } from '../http/app.ts';
import type { Incoming } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import { forAudit } from './queue.ts';

const LONGEST_KEY = 255;
const MOST_WAITING_REQUESTS = 20;

interface Operation<Input, Result> {
  /** Its input is kept as JSON while it waits for approval, and checked again. */
  input: z.ZodType<Input>;
  /** What the person reads. With `profiles`, a tab's grant for all of them covers it. */
  describe(input: Input): { title: string; fields: Field[]; profiles?: string[] };
  /** Runs inside a transaction. */
  run(input: Input, client: string, call: Call): Result;
  /** What an Idempotency-Key stands for, where the input holds more than the caller sent. */
  identity?(input: Input): unknown;
  /** True for a result that is never stored, and is given only once, such as a token. */
  secret?: boolean;
}

interface Kept {
  result: unknown;
  secret?: boolean;
}

const requestSchema = z.object({
  operation: z.string(),
  input: z.unknown(),
  tab: z.string(),
  key: z.string().optional(),
});

export const needsApproval = (value: unknown): value is NeedsApproval =>
  typeof value === 'object' && value !== null && 'status' in value && value.status === 'needs_approval';

export const answerAdmission = (admitted: unknown) => json(admitted, needsApproval(admitted) ? 202 : 200);

export type Admissions = ReturnType<typeof createAdmissions>;

/** The one way in for whatever starts work or changes the set-up: once per Idempotency-Key, and with consent. */
export function createAdmissions(db: Database, core: Core) {
  const { state } = core;
  const operations = new Map<string, (input: unknown, call: Call) => Kept>();
  const results = new Map<string, Kept | undefined>();

  /** The same key with the same input gives the first answer again. */
  function once<Result>(scope: string[], input: unknown, now: string, run: () => Result): Result {
    const [key, digest] = [JSON.stringify(scope), hash('sha256', JSON.stringify(input))];
    const [earlier] = db.docs<{ digest: string; result: Result }>('SELECT doc FROM idempotency WHERE key = ?', key);
    if (earlier && earlier.digest !== digest) {
      throw new Refusal(
        'IDEMPOTENCY_CONFLICT',
        'This Idempotency-Key was used with another body.',
        'Use a new key for a new request.',
      );
    }
    if (earlier) return earlier.result;
    const result = run();
    db.sql('INSERT INTO idempotency VALUES (?, ?, ?)').run(key, now, JSON.stringify({ digest, result }));
    return result;
  }

  function isGranted(tab: string, profiles: string[] | undefined, now: string): boolean {
    const granted = activeTabGrants(state, now).filter((grant) => grant.tab === tab);
    return profiles?.every((name) => granted.some(({ profile }) => profile === name)) ?? false;
  }

  /** A browser agent could otherwise bury the person in questions, each of which is kept for good. */
  function requireRoom(now: string): void {
    const waiting = pendingActions(state, now).filter(({ kind }) => [REQUEST, TAB_GRANT].includes(kind));
    if (waiting.length < MOST_WAITING_REQUESTS) return;
    throw new Refusal('TOO_MANY', `${MOST_WAITING_REQUESTS} requests already wait for approval.`, 'Answer some first.');
  }

  /** Only inside a transaction. What a browser asks for is the person's, like the jobs that come of it. */
  function ask(
    kind: string,
    terms: Pick<Action, 'title' | 'fields' | 'payload' | 'client'>,
    expires_at: string | null,
    call: Call,
  ): NeedsApproval {
    const about = { id: `q-${call.uuid().slice(0, 8)}`, kind, session_key: null, announce: true, expires_at };
    const { actions, events = [] } = propose(newAction({ client: PERSON, ...terms, ...about, tier: 1 }, call), call);
    // The person reads a prompt whole, but the audit log is kept for good.
    core.apply({ actions, events: events.map((event) => ({ ...event, data: forAudit(event.data ?? {}) })) });
    return { status: 'needs_approval', action_id: about.id };
  }

  /** Gives the function by which a route admits this operation. The route has checked the caller's scope. */
  function define<Input, Result>(name: string, operation: Operation<Input, Result>) {
    operations.set(name, (input, call) => ({
      result: operation.run(operation.input.parse(input), PERSON, call),
      secret: operation.secret,
    }));
    return ({ caller, actor, context }: Incoming, input: Input): Promise<Result | NeedsApproval> => {
      const key = operation.secret ? undefined : context.req.header('idempotency-key');
      if (key && key.length > LONGEST_KEY) {
        throw new Refusal('INVALID_INPUT', `Idempotency-Key: It is over ${LONGEST_KEY} characters.`, 'Use a UUID.');
      }
      return core.decide(actor, (call) => {
        const tab = caller?.name ?? '';
        function admit(): Result | NeedsApproval {
          if (!isInBrowser(caller)) return operation.run(input, clientOf(caller), call);
          const { profiles, ...terms } = operation.describe(input);
          if (isGranted(tab, profiles, call.now)) return operation.run(input, PERSON, call);
          requireRoom(call.now);
          return ask(REQUEST, { ...terms, payload: { operation: name, input, tab } }, after(call.now, HOUR), call);
        }
        const sent = operation.identity?.(input) ?? input;
        return {
          value: key ? once([isInBrowser(caller) ? tab : actor, name, key], sent, call.now, admit) : admit(),
          changes: {},
        };
      });
    };
  }

  const executors: Record<string, Executor> = {
    [REQUEST]: {
      onApproval(action, call) {
        const { operation, input } = requestSchema.parse(action.payload);
        results.set(action.id, operations.get(operation)?.(input, call));
        setTimeout(() => results.delete(action.id), HOUR).unref();
        return { actions: [spend(action)] };
      },
    },
  };

  return {
    define,
    ask,
    executors,

    /** Proposes that one tab may start work on one profile without asking, until midnight. */
    askForGrant: ({ caller, actor }: Incoming, profile: string) =>
      core.decide(actor, (call) => {
        requireRoom(call.now);
        const midnight = iso(new Date().setHours(24, 0, 0, 0));
        const fields = [
          {
            label: 'It may',
            value: `start jobs and workflows on the profile "${profile}" without asking. So may any browser agent in that tab`,
          },
          { label: 'Until', value: clockTime(midnight) },
        ];
        const terms = { title: 'Let a console tab start work', fields, payload: { tab: caller?.name, profile } };
        return { value: ask(TAB_GRANT, terms, midnight, call), changes: {} };
      }),

    /** Waits for the person's answer. Only the tab that asked gets the result. */
    async outcome({ caller, signal }: Incoming, id: string) {
      const statusNow = () => {
        const action = state.action(id);
        if (action && z.object({ tab: z.string() }).safeParse(action.payload).data?.tab === caller?.name)
          return statusAt(action, iso(Date.now()));
        throw new Refusal('NOT_FOUND', `This tab made no request with the id ${JSON.stringify(id)}.`, 'Ask again.');
      };
      await core.journal.waitWhile(() => statusNow() === 'pending', 25, signal());
      const { result = null, secret } = results.get(id) ?? {};
      if (secret) results.delete(id);
      return { status: statusNow() === 'spent' ? 'approved' : statusNow(), result };
    },
  };
}
