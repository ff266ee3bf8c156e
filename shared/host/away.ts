import { executeHandoff } from '../handoffs/execute.ts';
import { activeGrants, approveByGrant, grantedTarget } from '../handoffs/grants.ts';
import { type Case, caseOf, requireCase, statusOf } from '../handoffs/handoff.ts';
import { proposeHandoff } from '../handoffs/propose.ts';
import { Refusal } from '../refusal.ts';
import type { Call, State } from '../state.ts';
import { iso } from '../time.ts';
import type { Core } from './core.ts';

function pendingCases(state: State, now: string): Case[] {
  const cases = state.openActions().flatMap(({ id }) => caseOf(state, state.handoff(id)) ?? []);
  return cases.filter((subject) => statusOf(subject, now) === 'pending_approval');
}

/** Gives the step that answers, under a grant, the proposals that the person has left unanswered. */
export function grantUser(core: Core, warn: (error: unknown) => void): () => Promise<void> {
  const { state } = core;
  const refused = new Set<string>();

  function covering(subject: Case, now: string) {
    const uses = activeGrants(state, now).map((grant) => ({
      grant,
      target: grantedTarget(state, grant, subject, now),
    }));
    return uses.find(({ target }) => target);
  }

  /** Approval and execution are one transaction, so that no approval by a grant is ever left lying about. */
  function use(pendingId: string, call: Call): undefined {
    const subject = requireCase(state, pendingId);
    const { grant, target } = (statusOf(subject, call.now) === 'pending_approval' && covering(subject, call.now)) || {};
    if (!grant || !target) return;
    let id = pendingId;
    if (target !== subject.handoff.target) {
      const proposal = { target, reason: `A grant says to continue on ${grant.agent}.` };
      const proposed = proposeHandoff(state, subject.session, proposal, call, false);
      core.apply(proposed.changes);
      id = proposed.value;
    }
    const byGrant = { ...call, actor: `grant:${grant.action.id}` };
    core.apply(approveByGrant(grant.action, requireCase(state, id).action, byGrant));
    core.apply(executeHandoff(state, id, state.action(id)?.nonce ?? '', byGrant, true).changes);
  }

  return async () => {
    const now = iso(Date.now());
    if (!activeGrants(state, now).length || state.isPaused()) return;
    for (const subject of pendingCases(state, now)) {
      const { id } = subject.handoff;
      if (refused.has(id) || !covering(subject, now)) continue;
      await core
        .change('relay', (call) => use(id, call))
        .catch((error) => {
          if (error instanceof Refusal) refused.add(id);
          warn(error);
        });
    }
  };
}
