import * as z from 'zod';
import { expectRefusal, expectSame, expectSuccess, words } from './contract.ts';
import type { Check, PageTools } from './driver.ts';

export const handoffSchema = z.object({ id: words, revision: z.int(), tier: z.int(), status: words, target: words });

/** A blocked session, and one route of each kind that the checks need. */
export interface Stage {
  session_id: string;
  blocked_reason: string;
  active: string;
  spare: string;
  metered: string;
  tiny: string;
}

export const refuses = (name: string, code: string, attempt: () => Promise<unknown>): Check => [
  `${name} is refused with ${code}`,
  async () => expectRefusal(await attempt(), code),
];

/** All that can be checked without an approval. It leaves a proposal pending. */
export function toolChecks(driver: PageTools, stage: Stage) {
  const { session_id, blocked_reason, active, spare, metered, tiny } = stage;
  const unknown = `${session_id}-none`;

  // Without a session id a tool would act on one of the person's sessions.
  const call = (tool: string, input: object = {}) => driver.callTool(tool, { session_id, ...input });
  const propose = (target: string) => call('prepare_handoff', { target, reason: 'Smoke test' });
  const execute = (handoff_id: string, approval_token: string) =>
    call('execute_handoff', { handoff_id, approval_token });
  let handoff_id = 'not-yet-proposed';

  const reads: Check[] = [
    [
      'get_session shows the block',
      async () => {
        const session = z.object({ id: words, status: words, blocked_reason: words, active_model: words });
        expectSame('session', expectSuccess(await call('get_session'), { session }).session, {
          id: session_id,
          status: 'blocked',
          blocked_reason,
          active_model: active,
        });
      },
    ],
    [
      'get_events lists the failure',
      async () => {
        const events = z.array(z.object({ id: z.int(), kind: z.literal('failure') })).length(1);
        expectSuccess(await call('get_events', { kinds: ['failure'] }), { events, total: z.literal(1) });
      },
    ],
    [
      'get_routes has the failed model cooling down and another ready',
      async () => {
        const route = z.object({ id: words, status: words, is_active: z.boolean(), metered: z.boolean() });
        const { routes } = expectSuccess(await call('get_routes'), { routes: z.array(route) });
        const statuses = [active, spare].map((wanted) => routes.find(({ id }) => id === wanted)?.status);
        expectSame('statuses', statuses, ['cooldown', 'ready']);
      },
    ],
  ];

  const refusals: Check[] = [
    refuses('a limit that is not a number', 'INVALID_INPUT', () => call('get_events', { limit: 'many' })),
    refuses('an unknown field', 'INVALID_INPUT', () => call('get_routes', { approved: true })),
    refuses('a proposal without a target', 'INVALID_INPUT', () => call('prepare_handoff', { reason: 'Smoke test' })),
    refuses('an unknown session', 'SESSION_NOT_FOUND', () => call('get_session', { session_id: unknown })),
    refuses('an unknown route', 'UNKNOWN_ROUTE', () => propose(unknown)),
    refuses('the active model', 'TARGET_IS_ACTIVE_MODEL', () => propose(active)),
    refuses('a metered route', 'METERED_ROUTE_REQUIRES_OPT_IN', () => propose(metered)),
    refuses('a window that is too small', 'CONTEXT_EXCEEDS_ROUTE_WINDOW', () => propose(tiny)),
    refuses('an unknown handoff', 'HANDOFF_NOT_FOUND', () => execute(unknown, 'none')),
  ];

  const approvalGate: Check[] = [
    [
      'prepare_handoff makes a proposal',
      async () => {
        const { handoff } = expectSuccess(await propose(spare), { handoff: handoffSchema });
        handoff_id = handoff.id;
        expectSame('handoff', [handoff.status, handoff.target], ['pending_approval', spare]);
      },
    ],
    refuses('executing early', 'APPROVAL_REQUIRED', () => execute(handoff_id, '')),
    refuses('a forged token', 'APPROVAL_REQUIRED', () => execute(handoff_id, crypto.randomUUID())),
    [
      'get_handoff shows it still pending, with no token',
      async () => {
        const shape = { handoff: handoffSchema, approval_token: z.null().optional() };
        const { handoff } = expectSuccess(await call('get_handoff', { handoff_id }), shape);
        expectSame('status', handoff.status, 'pending_approval');
      },
    ],
    [
      'get_replay records both refusals',
      async () => {
        const entry = z.object({ id: z.int(), at: z.iso.datetime(), actor: words, action: words, detail: words });
        const { replay } = expectSuccess(await call('get_replay'), { replay: z.array(entry) });
        expectSame('refusals', replay.filter(({ action }) => action === 'execution_refused').length, 2);
      },
    ],
  ];

  return { checks: [...reads, ...refusals, ...approvalGate], call, execute, handoffId: () => handoff_id };
}
