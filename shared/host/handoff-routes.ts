import * as z from 'zod';
import { grantSchema, proposeGrant } from '../handoffs/grants.ts';
import { requireCase, viewHandoff } from '../handoffs/handoff.ts';
import { editHandoff, NOTE_LIMIT, proposeHandoff } from '../handoffs/propose.ts';
import { handoffsUnderway } from '../handoffs/underway.ts';
import { stateFor } from '../jobs/privacy.ts';
import { findSession } from '../sessions/attention.ts';
import { iso } from '../time.ts';
import type { Core } from './core.ts';
import type { HandoffIndex, Launcher, Sources } from './ports.ts';
import { get, post, type Route } from './route.ts';

const choice = z.object({
  target: z.string().min(1).max(200),
  note: z
    .string()
    .max(NOTE_LIMIT)
    // It ends up in a command that the person may paste, where a terminal would obey these inside any quotes.
    .regex(/^[\P{Cc}\n\t]*$/u, 'A control character, such as NUL or Escape, cannot be passed to an agent')
    .optional(),
  allow_metered: z.boolean().optional(),
  when: z.enum(['now', 'at_reset']).optional(),
});
const proposal = choice.extend({ session_key: z.string() });
const edit = choice.partial().extend({ revision: z.int() });
const nonce = z.string().max(200);

interface Parts {
  core: Core;
  sources: Sources;
  launcher: Launcher;
  handoffs: HandoffIndex;
}

export function handoffRoutes({ core, sources, launcher, handoffs }: Parts): Route[] {
  const { state } = core;
  const answer = (id: string) => ({ ok: true, handoff: viewHandoff(requireCase(state, id), iso(Date.now())) });

  return [
    get('/relay/api/handoffs', 'read', ({ caller }) => ({
      handoffs: handoffsUnderway(stateFor(state, caller), handoffs.inFlight(), iso(Date.now())),
    })),

    post('/relay/api/grants', 'control', async ({ actor, caller, body }) => {
      const grant = body(grantSchema);
      sources.requireAgent(grant.agent);
      // The command that proposes one asks about it there and then.
      return { ok: true, id: await core.decide(actor, (call) => proposeGrant(grant, caller?.kind !== 'owner', call)) };
    }),

    post('/relay/api/handoffs', 'control', async ({ actor, caller, body }) => {
      const { session_key, ...chosen } = body(proposal);
      await sources.routesReady();
      const proposed = { ...chosen, reason: 'Chosen in the console.' };
      return answer(
        await core.decide(actor, (call) =>
          proposeHandoff(state, findSession(stateFor(state, caller), session_key), proposed, call),
        ),
      );
    }),

    post('/relay/api/handoffs/:id/edit', 'control', async ({ actor, caller, param, body }) => {
      const { revision, ...changed } = body(edit);
      await sources.routesReady();
      await core.change(actor, (call) => editHandoff(stateFor(state, caller), param('id'), revision, changed, call));
      return answer(param('id'));
    }),

    post('/relay/api/handoffs/:id/execute', 'control', async ({ actor, param, body }) => {
      await launcher.execute(actor, param('id'), body(z.object({ approval_token: nonce })).approval_token);
      return answer(param('id'));
    }),

    post('/relay/api/handoffs/:id/resume', 'control', ({ actor, param, body }) =>
      launcher.resume(actor, param('id'), body(z.object({ resume_token: nonce })).resume_token),
    ),
  ];
}
