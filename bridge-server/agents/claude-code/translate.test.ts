import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { classifyFailure } from './failure.ts';
import { transcriptTranslator } from './translate.ts';

const NOW = '2027-01-02T14:00:00.000Z';

function captured(name: string) {
  const text = readFileSync(new URL(`../../../fixtures/claude-code/${name}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function translate(...lines: unknown[]) {
  const translator = transcriptTranslator('/config/projects/-srv-my-app/id.jsonl', '', false);
  return lines.map((line) => translator(line, NOW));
}

const user = (content: unknown, more = {}) => ({ type: 'user', message: { content }, ...more });
const failure = (error: string, content: string, more = {}) => ({
  type: 'assistant',
  isApiErrorMessage: true,
  error,
  message: { model: '<synthetic>', content },
  ...more,
});

test('no captured upstream error is filed under the wrong kind', () => {
  const kinds = captured('stop-failure-by-upstream-error').map(({ upstream, payload }) => [
    upstream,
    classifyFailure({ error: payload.error, text: payload.last_assistant_message, at: NOW }).reason,
  ]);
  expect(Object.fromEntries(kinds)).toEqual({
    e429: 'rate_limit',
    e429u: 'rate_limit',
    'e429u-subscription': 'rate_limit',
    'e429-in-subagent': 'rate_limit',
    e529: 'overloaded',
    sse529: 'overloaded',
    e500: 'server_error',
    conn: 'server_error',
    e401: 'authentication_failed',
    e403: 'authentication_failed',
    e404: 'model_not_found',
    ebilling: 'billing_error',
    elong: 'context_overflow',
    maxtok: 'max_output_tokens',
    e400: 'unknown',
    refusal: 'unknown',
  });
});

test.for([
  ['account_on_hold', 'account_on_hold'],
  ['oauth_org_not_allowed', 'authentication_failed'],
  ['a_kind_from_next_year', 'unknown'],
])('the error %s still blocks, as %s', ([error, reason]) => {
  expect(translate(failure(error, 'It failed'))[0]?.signal).toMatchObject({ is: 'failure', reason });
});

test("the epoch field outranks the prose, which counts from the line's own time", () => {
  const [line] = captured('transcript-usage-limit-line');
  const yesterday = { ...line, quotaLimits: undefined, timestamp: '2027-01-01T09:00:00Z' };
  expect(translate(line, yesterday).map((seen) => seen?.signal)).toMatchObject([
    { resets_at: '2027-01-02T14:45:49.000Z', reach: 'account' },
    { resets_at: '2027-01-01T14:45:00.000Z' },
  ]);
});

test("a spend limit has no reset time, and one model's limit spares the others", () => {
  const spend = failure('rate_limit', "You've hit your monthly spend limit · raise it in your settings");
  const opus = failure('rate_limit', "You've hit your Opus limit · resets Jan 5, 3pm (UTC)");
  expect(translate(spend, opus).map((seen) => seen?.signal)).toMatchObject([
    { reason: 'rate_limit', resets_at: null, reach: 'account' },
    { resets_at: '2027-01-05T15:00:00.000Z', reach: 'model' },
  ]);
});

test('a field of a new type does not hide a failure', () => {
  const odd = failure('rate_limit', 'Limit', { timestamp: 5, quotaLimits: 'soon', apiErrorStatus: '429' });
  expect(translate(odd)[0]).toMatchObject({ at: NOW, signal: { reason: 'rate_limit' } });
});

test("a subagent's failure, an error quoted in a prompt, and stray values block nothing", () => {
  const lines = [failure('rate_limit', '429', { isSidechain: true }), user("You've hit your limit"), null, 7, [], {}];
  expect(translate(...lines).flatMap((seen) => seen?.signal?.is ?? [])).toEqual(['prompt']);
});

test("the task is the person's last real request", () => {
  const lines = [
    user('Fix it'),
    user('go on'),
    user('<command-name>/model</command-name> and some more text'),
    user('<task-notification>A background task finished'),
    user('A summary of the conversation so far', { isCompactSummary: true }),
    user('[Bridgedeck] This conversation has moved to another model'),
    user([{ type: 'text', text: `${'x'.repeat(198)}🙂 and more` }]),
  ];
  expect(translate(...lines).flatMap((seen) => seen?.facts?.task ?? [])).toEqual(['Fix it', `${'x'.repeat(198)}…`]);
});

test("the agent's cd does not move the session's directory", () => {
  expect(translate(user('Go', { cwd: '/srv/my.app/src/deep' }))[0]?.facts?.workdir).toBe('/srv/my.app');
});

test('the same request twice is a retry, and a side request is nothing', () => {
  const request = { type: 'api-request', querySource: 'sdk', requestDigest: 'a', params: { model: 'opus' } };
  const seen = translate(request, { ...request, querySource: 'compact' }, request, user('Again'), request);
  expect(seen.map((one) => one?.signal?.is)).toEqual([undefined, undefined, 'retrying', 'prompt', undefined]);
});
