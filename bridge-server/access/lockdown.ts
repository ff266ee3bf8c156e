import { newAction, propose, spend } from '../../shared/approvals/action.ts';
import { voidEverything } from '../../shared/handoffs/lockdown.ts';
import type { Executor } from '../../shared/host/gateway.ts';
import { type Call, type Changes, merge } from '../../shared/state.ts';
import type { HandoffTable } from '../handoffs/handoff-table.ts';
import { requireAccess } from '../http/guard.ts';
import { post, type Route } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import type { SignIn } from './sign-in.ts';
import type { Tokens } from './tokens.ts';

const SWITCHES = {
  pause: {
    title: 'Pause the relay',
    effect: 'No job, handoff or action starts until you lift it. What is running goes on',
  },
  unpause: {
    title: 'Lift the pause',
    effect: 'Queued jobs start, and approved handoffs can be executed. Nothing that was revoked comes back',
  },
};

interface Parts {
  db: Database;
  core: Core;
  tokens: Tokens;
  signIn: SignIn;
  handoffs: HandoffTable;
  queue: { pauseAll(call: Call): number };
  workflows: { pauseAll(call: Call): void };
}

/** The emergency stop. Anyone who may control can pull it; only the person can lift the pause. */
export function lockdown({ db, core, tokens, signIn, handoffs, queue, workflows }: Parts) {
  const { state } = core;

  function setPaused(kind: 'paused' | 'revoked_all' | 'unpaused', { now: at, actor }: Call, summary: string): Changes {
    db.setNote('paused', kind !== 'unpaused');
    return {
      events: [{ at, category: 'decision', kind, actor, session_key: null, summary }],
    };
  }

  const pause = (call: Call) => setPaused('paused', call, 'The relay starts no new work');
  const unpause = (call: Call) => setPaused('unpaused', call, 'The relay may start work again');

  function ask(kind: keyof typeof SWITCHES, call: Call) {
    const open = state.openActions().find((action) => action.kind === kind);
    const { title, effect } = SWITCHES[kind];
    const about = { id: `u-${call.uuid().slice(0, 8)}`, kind, session_key: null, announce: true, expires_at: null };
    const fields = [{ label: 'Then', value: effect }];
    const action = open ?? newAction({ ...about, tier: 1, title, fields, payload: null }, call);
    return { value: { action_id: action.id }, changes: open ? {} : propose(action, call) };
  }

  const executors: Record<string, Executor> = {
    pause: { onApproval: (action, call) => merge({ actions: [spend(action)] }, pause(call)) },
    unpause: { onApproval: (action, call) => merge({ actions: [spend(action)] }, unpause(call)) },
  };

  const routes: Route[] = [
    post('/relay/api/revoke-all', 'control', ({ actor }) =>
      core.decide(actor, (call) => {
        const revoked = tokens.revokeAll();
        signIn.forgetLinks();
        // Each is paused by itself, so that lifting the relay's pause starts nothing that a revoked caller asked for.
        const jobs = queue.pauseAll(call);
        workflows.pauseAll(call);
        const voided = voidEverything(state, handoffs.inFlight(), call);
        const value = { ok: true, tokens: revoked, approvals: voided.events?.length ?? 0, jobs };
        const summary = `Revoked ${value.tokens} tokens and ${value.approvals} open approvals, and paused the relay and ${jobs} jobs`;
        return { value, changes: merge(voided, setPaused('revoked_all', call, summary)) };
      }),
    ),
    post('/v1/bridge/admin/pause', 'control', ({ actor, caller }) => {
      // An application may stop its own jobs, but not everyone's.
      if (caller?.kind === 'token') requireAccess(caller, 'admin', false);
      return core.change(actor, pause);
    }),
    ...['/relay/api/unpause', '/v1/bridge/admin/resume'].map((path) =>
      post(path, 'control', ({ actor, caller }) =>
        core.decide<{ action_id: string | null }>(actor, (call) => {
          if (!state.isPaused()) return { value: { action_id: null }, changes: {} };
          return caller?.scopes.includes('admin')
            ? { value: { action_id: null }, changes: unpause(call) }
            : ask('unpause', call);
        }),
      ),
    ),
  ];

  return { executors, routes, ask };
}
