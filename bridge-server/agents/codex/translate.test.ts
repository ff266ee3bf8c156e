import { expect, test } from 'vitest';
import { flagsFor, levelOf, POLICY_BY_LEVEL, policyOf, policyOnReturn, turnPolicySchema } from './permissions.ts';
import { rolloutTranslator } from './translate.ts';

const AT = '2030-01-01T00:00:00.000Z';
const inHours = (hours: number) => Date.parse(AT) / 1000 + hours * 3600;

function translate(...events: object[]) {
  const translator = rolloutTranslator(false);
  return events.map((payload) => translator({ type: 'event_msg', payload }, AT));
}

const count = (weekly: number, limit_id = 'codex') => ({
  type: 'token_count',
  info: { last_token_usage: { total_tokens: 475_000 } },
  rate_limits: {
    limit_id,
    primary: { used_percent: 100, window_minutes: 300, resets_at: inHours(1) },
    secondary: { used_percent: weekly, window_minutes: 10_080, resets_at: inHours(48) },
  },
});
const failure = (codex_error_info: unknown, message = 'Stopped') => ({
  type: 'task_complete',
  error: { message, codex_error_info },
});

test('with both windows spent, the reset is the later one', () => {
  const [counted, failed] = translate(count(100), failure('usage_limit_exceeded'));
  expect(counted?.usage?.map(({ name, used }) => [name, used])).toEqual([
    ['5-hour', 1],
    ['weekly', 1],
  ]);
  expect(failed?.signal).toMatchObject({ resets_at: '2030-01-03T00:00:00.000Z', reach: 'account' });
});

test("a limit on one model is not the account's", () => {
  const [counted, failed] = translate(count(31, 'codex_other'), failure('usage_limit_exceeded'));
  expect(counted?.usage).toBeUndefined();
  expect(failed?.signal).toMatchObject({ resets_at: '2030-01-01T01:00:00.000Z', reach: 'model' });
});

test("an earlier turn's limits give way to the message", () => {
  const seen = translate(count(31), { type: 'task_started' }, failure('usage_limit_exceeded', 'Try again in 2 hours.'));
  expect(seen.at(-1)?.signal).toMatchObject({ resets_at: '2030-01-01T02:00:00.000Z' });
});

test("a count with no answer before it is not the context's size", () => {
  expect(translate(count(31))[0]?.facts).toBeUndefined();
});

test.each([['a_new_name'], [{ a_new_shape: [1] }], [null]])('a failure of the unknown kind %j still blocks', (info) => {
  expect(translate(failure(info))[0]?.signal).toMatchObject({ is: 'failure', reason: 'unknown' });
});

const policy = (type: string, approval_policy: unknown, planning = false) =>
  policyOf(turnPolicySchema.parse({ sandbox_policy: { type }, approval_policy }), planning);

test.each([
  ['read_only', policy('read-only', 'never')],
  ['read_only', policy('danger-full-access', 'never', true)],
  ['ask', policy('read-only', 'on-request')],
  ['ask', policy('danger-full-access', 'untrusted')],
  ['ask', policy('external-sandbox', 'never')],
  ['edit', policy('workspace-write', 'on-request')],
  ['auto', policy('danger-full-access', 'never')],
])('the level is %s for %j', (level, given) => {
  expect(levelOf(given)).toBe(level);
});

test('a sandbox without network is resumed without it, whatever the config says', () => {
  expect(flagsFor(policy('workspace-write', 'never'))).toContain('sandbox_workspace_write.network_access=false');
});

test('a conversation that returns gets the narrower of what it has and what it had', () => {
  expect(policyOnReturn('auto', POLICY_BY_LEVEL.ask)).toEqual(POLICY_BY_LEVEL.ask);
  expect(policyOnReturn('edit', POLICY_BY_LEVEL.auto)).toEqual(POLICY_BY_LEVEL.auto);
  expect(policyOnReturn('ask', POLICY_BY_LEVEL.auto)).toEqual(POLICY_BY_LEVEL.ask);
  expect(policyOnReturn('auto', policy('danger-full-access', 'never'))).toEqual(POLICY_BY_LEVEL.auto);
});
