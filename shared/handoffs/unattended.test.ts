import { describe, expect, test } from 'vitest';
import { payerOf } from '../sessions/cooldown.ts';
import { newSession } from '../sessions/session.ts';
import { HOUR, after as later, MINUTE } from '../time.ts';
import { grantedTarget } from './grants.ts';
import { proposeHandoff } from './propose.ts';
import { shouldStart } from './schedule.ts';

const THEN = '2027-01-02T12:00:00.000Z';

function blockedCase({ action = {}, session = {}, handoff = {} } = {}) {
  const block = { reason: 'rate_limit', reach: 'account', since: THEN };
  const identity = { id: 'a', source: 'claude-code', realm: 'local' };
  return {
    action: { proposer: 'relay', revision: 1, announce: true, created_at: THEN, ...action },
    handoff: { target: 'sol', block_since: THEN, starts_at: null, ...handoff },
    session: {
      ...newSession(identity, THEN),
      status: 'blocked',
      block,
      active_model: 'opus',
      workdir: '/work/app',
      ...session,
    },
  };
}

describe('a grant', () => {
  const grant = { agent: 'codex', after_minutes: 10, until: later(THEN, 8 * HOUR), directory: '/work' };

  function targetOf(subject, { minutes = 10, billing = 'flat' } = {}) {
    const offer = { provider: null, account: null, context_window: null, aliases: [] };
    const offers = () => [
      { ...offer, id: 'opus', source: 'claude-code', billing: 'metered' },
      { ...offer, id: 'sol', source: 'codex', billing },
    ];
    const state = { offers, cooldowns: () => [], meters: () => [], isPortable: () => true };
    return grantedTarget(state, grant, subject, later(THEN, minutes * MINUTE));
  }

  test("covers the relay's own proposal, but only once it has gone unanswered", () => {
    expect([9, 10].map((minutes) => targetOf(blockedCase(), { minutes }))).toEqual([undefined, 'sol']);
  });

  test.each(['metered', 'unknown'])('never picks a route whose billing is %s', (billing) => {
    expect(targetOf(blockedCase(), { billing })).toBeUndefined();
  });

  test.each([
    ["an agent's proposal", { action: { proposer: 'browser agent' } }],
    ['a proposal with a note typed in the page', { action: { revision: 2 } }],
    ['a block from before the relay started', { action: { announce: false } }],
    ['a claim', { session: { realm: 'claim' } }],
    ['a session that is trying again', { session: { status: 'running' } }],
    ['a directory that only starts alike', { session: { workdir: '/workshop' } }],
  ])('does not cover %s', (_, differences) => {
    expect(targetOf(blockedCase(differences))).toBeUndefined();
  });
});

test("a handoff at the reset does not double the agent's own continuation", () => {
  const waiting = blockedCase({ handoff: { starts_at: THEN } });
  const tryingAgain = blockedCase({ handoff: { starts_at: THEN }, session: { status: 'running' } });
  expect(shouldStart(waiting, false, 0)).toBe(true);
  expect(shouldStart(waiting, true, 100_000)).toBe(false);
  expect(shouldStart(waiting, true, 3 * MINUTE)).toBe(true);
  expect(shouldStart(tryingAgain, true, HOUR)).toBe(false);
});

test.each([
  ['opus', 1, 2],
  ['opus', 3, 3],
  ['sonnet', 1, 1],
])('told to wait 2 h, a session that chooses %s, which cools for %i h, waits %i h', (target, cools, waits) => {
  const block = { reason: 'rate_limit', reach: 'model', since: THEN, resets_at: later(THEN, 2 * HOUR) };
  const { session } = blockedCase({ session: { block } });
  const offer = { source: 'claude-code', provider: null, account: null, billing: 'flat', context_window: null };
  const cooldown = { payer: payerOf(session), model: target, reason: 'rate_limit', until: later(THEN, cools * HOUR) };
  const state = {
    offers: () => ['opus', 'sonnet'].map((id) => ({ ...offer, id, aliases: [] })),
    cooldowns: () => [cooldown],
    meters: () => [],
    latestHandoff: () => undefined,
    continuation: () => ({ kind: 'launch', fields: [] }),
  };
  const call = { actor: 'test', now: THEN, uuid: () => crypto.randomUUID() };
  const { changes } = proposeHandoff(state, session, { target, reason: 'No hurry.', when: 'at_reset' }, call);
  expect(changes.handoffs).toMatchObject([{ starts_at: later(THEN, waits * HOUR) }]);
});
