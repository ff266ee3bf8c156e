import { expect, test, vi } from 'vitest';
import { ingestSchema } from '../../bridge-server/agents/generic/contract.ts';
import { createReports } from '../../bridge-server/ingest/reports.ts';
import { APPROVAL_LIFETIME, statusAt } from '../../shared/approvals/action.ts';
import { executeHandoff } from '../../shared/handoffs/execute.ts';
import { GROUP, regroup } from '../../shared/handoffs/groups.ts';
import { isUnderway, requireCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { editHandoff, proposeHandoff } from '../../shared/handoffs/propose.ts';
import { callBy } from '../../shared/host/core.ts';
import { groupExecutor, handoffExecutor } from '../../shared/host/executors.ts';
import { followSessions } from '../../shared/host/follow-sessions.ts';
import { createGateway } from '../../shared/host/gateway.ts';
import { recorder } from '../../shared/host/recorder.ts';
import { findSession } from '../../shared/sessions/attention.ts';
import { MINUTE } from '../../shared/time.ts';
import { checkMachine, movesOf, pickFrom } from './machine.ts';

const MODELS = ['big', ...['mid', 'small'].map((id) => ({ id, provider: id, billing: 'flat' }))];
const ENDS = ['verified', 'rejected', 'superseded', 'expired', 'failed'];

/** Two sessions on one account, and everything that an agent, a person or the clock can do to their handoffs. */
async function sessionsAndHandoffs({ core, db }) {
  const { state } = core;
  followSessions(core);
  core.onActions(() => regroup(state, callBy('relay')));
  const gateway = createGateway(core, (text) => text, {
    handoff: handoffExecutor(state),
    [GROUP]: groupExecutor(core),
  });
  const { ingest } = createReports(core, recorder(core, { directory: '/' }));
  const sessionId = (pick: number) => pickFrom(['a', 'b'], pick);
  const report = (event) => (pick) =>
    ingest('claim', ingestSchema.parse({ event: { session_id: sessionId(pick), ...event } }));
  for (const session_id of ['a', 'b']) {
    const about = { session_id, model: 'big', provider: 'first', billing: 'flat', models: MODELS };
    await ingest('claim', ingestSchema.parse({ state: about, event: { kind: 'failure', failure: 'rate_limit' } }));
  }

  const handoffIds = () => db.docs('SELECT doc FROM handoffs ORDER BY rowid').map(({ id }) => id);
  /** What a person was shown, and the nonces that an agent was given. Either may be used much later. */
  const [shown, nonces] = [[], []];
  const approvals = new Map();
  const known = new Map();

  const moves = {
    limit: report({ kind: 'failure', failure: 'rate_limit' }),
    overload: report({ kind: 'failure', failure: 'overloaded' }),
    answer: report({ kind: 'turn_completed' }),
    prompt: report({ kind: 'prompt' }),
    exit: report({ kind: 'ended' }),
    start: report({ kind: 'handoff_started' }),
    giveUp: report({ kind: 'handoff_failed' }),
    propose: (pick) =>
      core.decide('agent', (call) =>
        proposeHandoff(state, findSession(state, sessionId(pick)), { target: 'mid', reason: 'Blocked' }, call),
      ),
    edit(pick) {
      const id = pickFrom(handoffIds(), pick);
      return core.change('person', (call) =>
        editHandoff(state, id, state.action(id)?.revision, { target: 'small' }, call),
      );
    },
    async approve(pick) {
      const { id, revision, digest } = pickFrom(shown, pick);
      await gateway.approve(id, { revision, digest, intent: 'approve' }, 'person', () => ({ kind: 'terminal' }));
      expect(state.action(id).revision).toBe(revision);
      for (const action of [id, ...(state.action(id).covers ?? [])].map(state.action)) {
        approvals.set(action.nonce, { id: action.id, revision: action.revision, at: Date.now() });
        if (action.kind === 'handoff') nonces.push([action.id, action.nonce]);
      }
    },
    async execute(pick) {
      const [id, nonce] = pickFrom(nonces, pick);
      const { repeated } = await core.decide('agent', (call) => executeHandoff(state, id, nonce, call));
      const approval = approvals.get(nonce);
      expect(repeated).toBe(approval.isSpent ?? false);
      expect(state.action(id).revision).toBe(approval.revision);
      if (!repeated) expect(Date.now() - approval.at).toBeLessThan(APPROVAL_LIFETIME);
      approval.isSpent = true;
    },
    reject: (pick) => gateway.reject('person', pickFrom(shown, pick).id, false),
    wait: (pick) => vi.advanceTimersByTime(pickFrom([1, 16], pick) * MINUTE),
    sweep: () => gateway.expire(),
  };

  function check(): string[] {
    const { now } = callBy('test');
    shown.push(...gateway.pending().filter(({ digest }) => !shown.some((earlier) => earlier.digest === digest)));
    const cases = handoffIds().map((id) => requireCase(state, id));
    for (const subject of cases) {
      const [status, before] = [statusOf(subject, now), known.get(subject.handoff.id)];
      if (ENDS.includes(before)) expect(status, 'an end is final').toBe(before);
      if (subject.handoff.plan) expect(approvals.get(subject.action.nonce)?.isSpent, 'a plan had consent').toBe(true);
      known.set(subject.handoff.id, status);
    }
    for (const session of state.sessions()) {
      const open = cases.filter((subject) => subject.session.key === session.key && isUnderway(statusOf(subject, now)));
      expect(open.length, 'open handoffs of one session').toBeLessThanOrEqual(1);
      if (session.status === 'blocked') expect(session.block?.raised, 'a block is told of').toBe(true);
      if (['idle', 'ended'].includes(session.status)) expect(session.block, 'a block is never hidden').toBeNull();
      expect(db.docs('SELECT doc FROM sessions WHERE key = ?', session.key)).toEqual([session]);
    }
    const groups = gateway.pending().filter(({ kind }) => kind === GROUP);
    for (const id of groups.flatMap(({ covers }) => covers)) expect(statusAt(state.action(id), now)).toBe('pending');
    return [...known.values(), ...groups.map(({ kind }) => kind)];
  }

  return { moves, check };
}

test('in any order of events, a handoff runs once, on a fresh approval of what was shown', async () => {
  const weights = { propose: 5, approve: 7, execute: 7, start: 3, answer: 2, edit: 2, wait: 2 };
  const others = ['limit', 'overload', 'prompt', 'exit', 'giveUp', 'reject', 'sweep'];
  const reached = await checkMachine(sessionsAndHandoffs, movesOf(weights, others));
  expect(reached).toEqual([...ENDS, 'pending_approval', 'approved', 'executed', 'launched', GROUP].sort());
});
