import type OpenAI from 'openai';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jobOf, jobReaches, writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { ask, errorFrom, openAiClient } from './rig/openai-client.ts';
import { postAsOwner, queryStore, rawRequest } from './rig/owner.ts';
import { type Relay, startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

// No CLI is installed here. Where a job must stay open, the test is its host.
const PATH = '/v1/chat/completions';
const HELLO = ask('bridge/default');
const HOSTED = { ...HELLO, bridge: { execution: 'channel' } };
const machine = new Machine();
let relay: Relay;
let client: OpenAI;

beforeAll(async () => {
  writeConfig(machine, { profiles: { hasty: { worker: 'codex', timeout_minutes: 0.002 } } });
  relay = await startRelay(machine, ['--no-desktop-notify']);
  client = await openAiClient(relay);
});
afterAll(() => machine[Symbol.asyncDispose]());

const pendingJob = async () =>
  (await until(async () => (await relay.get('/v1/bridge/channel/pending')).body.jobs[0])).id;

async function host() {
  const job_id = await pendingJob();
  const { fence, messages } = (await relay.post('/v1/bridge/channel/claim', { host_id: 'desk', job_id })).body;
  const answer = (text: string) => relay.post('/v1/bridge/channel/complete', { job_id, fence, text });
  return { job_id, messages, answer };
}

test('the models are the profiles, for a token that can only submit', async () => {
  const submitter = await openAiClient(relay, await relay.createToken(['submit']));
  expect((await submitter.models.list()).data.map(({ id }) => id)).toEqual(['bridge/default', 'bridge/hasty']);
  expect(await submitter.models.retrieve('bridge/hasty')).toMatchObject({ object: 'model', owned_by: 'codex' });
  expect((await relay.get('/v1/models/bridge/hasty')).body.id).toBe('bridge/hasty');
  expect(await errorFrom(submitter.chat.completions.create(ask('gpt-4o')))).toMatchObject({
    status: 404,
    code: 'model_not_found',
    message: expect.stringContaining('bridge/default'),
  });
});

test("the guard's refusals have OpenAI's shape", async () => {
  const stranger = await openAiClient(relay, 'made-up');
  const reader = await openAiClient(relay, await relay.createToken(['read']));
  expect(await errorFrom(stranger.models.list())).toMatchObject({ status: 401, code: 'invalid_api_key' });
  expect((await relay.get('/v1/models', { token: null })).status).toBe(401);
  expect(await errorFrom(reader.chat.completions.create(HELLO))).toMatchObject({ type: 'permission_error' });
  const native = await errorFrom(client.chat.completions.create({ ...HELLO, bridge: { execution: 'agent' } }));
  expect(native).toMatchObject({ status: 403, message: expect.stringContaining('--profile default') });
  const other = await errorFrom(client.responses.create({ model: 'bridge/default', input: 'Hello' }));
  expect(other).toMatchObject({ status: 404, message: expect.stringContaining(PATH) });

  const headers = { Authorization: `Bearer ${await relay.token()}`, 'Content-Length': 32 * 2 ** 20 + 1 };
  expect(await rawRequest({ host: '127.0.0.1', port: relay.port, path: PATH, headers }, '{')).toMatchObject({
    status: 413,
    body: { error: { type: 'invalid_request_error', code: 'too_large', param: null } },
  });
});

const tool = (name: string) => ({ type: 'function', function: { name } });
const image = (url: string) => ({ messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url } }] }] });
const called = { role: 'assistant', tool_calls: [{ id: 'call_1', function: { name: 'f', arguments: '{}' } }] };
const nested = JSON.parse(`${'{"not":'.repeat(100)}{}${'}'.repeat(100)}`);
const dangling = { type: 'json_schema', json_schema: { schema: { items: { $ref: '#/$defs/gone' } } } };

test.each([
  ['n', { n: 2 }],
  ['messages', { messages: [] }],
  ['messages', { messages: Array(10_001).fill(0) }],
  ['messages', { messages: [{ role: 'user', content: ' ' }] }],
  ['messages.0.content.0', { messages: Array(5000).fill({ role: 'user', content: Array(1000).fill(0) }) }],
  ['messages.0.role', { messages: [{ role: 'robot', content: 'Hello' }] }],
  ['messages.0.content.0.type', { messages: [{ role: 'user', content: [{ type: 'input_audio' }] }] }],
  ['messages.1.tool_calls', { messages: [...HELLO.messages, called] }],
  ['messages.0.tool_call_id', { messages: [{ role: 'tool', tool_call_id: 'call_1', content: '4' }] }],
  ['messages.0.content.0.image_url.url', image('http://127.0.0.1/cat.png')],
  ['messages.0.content.0.image_url.url', image('data:image/png;base64,R0lGODlh')],
  ['messages.0.content.0.image_url.url', image('data:image/png;base64,iVBORw0KGgo…')],
  ['tools', { tools: Array.from({ length: 129 }, (_, n) => tool(`f${n}`)) }],
  ['tools.0.function.parameters', { tools: [{ type: 'function', function: { name: 'f', parameters: nested } }] }],
  ['tools.1.function.name', { tools: [tool('f'), tool('f')] }],
  ['tools', { ...HOSTED, tools: [tool('f')] }],
  ['tool_choice', { tool_choice: 'required' }],
  ['tool_choice', { tools: [tool('f')], tool_choice: tool('g') }],
  ['functions', { functions: [{ name: 'f' }] }],
  ['response_format.json_schema.schema', { response_format: dangling }],
  ['bridge.execution', { bridge: { execution: 'shell' } }],
])('a bad %s is refused by name (%#)', async (param, change) => {
  expect(await errorFrom(client.chat.completions.create({ ...HELLO, ...change }))).toMatchObject({
    status: 400,
    param,
  });
});

test('a CLI that is missing fails the job and says so, once', async () => {
  const error = await errorFrom(client.chat.completions.create({ ...ask('bridge/default', 'Once'), stream: true }));
  expect(error).toMatchObject({ status: 502, code: 'cli_missing' });
  const { jobs } = (await relay.get('/v1/bridge/jobs')).body;
  expect(jobs.filter(({ title }) => title === 'Once')).toMatchObject([
    { id: error.headers?.get('X-Bridge-Job-Id'), status: 'failed' },
  ]);
});

test('an Idempotency-Key gives the first answer again, while it runs and after, streamed or not', async () => {
  const options = { headers: { 'Idempotency-Key': 'once' } };
  const body = { ...HOSTED, temperature: 0.2, user: 'me', seed: null };
  const first = client.chat.completions.create(body, options).withResponse();
  const { job_id, answer } = await host();
  const during = client.chat.completions.stream(body, options).finalChatCompletion();
  await answer('Only once.');

  const { data, response } = await first;
  expect(data.choices[0].message.content).toBe('Only once.');
  expect(response.headers.get('X-Bridge-Job-Id')).toBe(job_id);
  expect(response.headers.get('X-Bridge-Ignored')).toBe('temperature, user');
  expect(await during).toMatchObject({ id: data.id, choices: [{ message: { content: 'Only once.' } }] });
  expect(await client.chat.completions.create(body, options)).toEqual(data);
  const changed = await errorFrom(client.chat.completions.create({ ...body, temperature: 1 }, options));
  expect(changed).toMatchObject({ status: 409, code: 'idempotency_conflict' });
});

test('a background request answers with its job, which gets the whole history', async () => {
  const messages = [
    { role: 'developer', content: 'Be brief.' },
    ...HELLO.messages,
    { role: 'assistant', content: 'Hi' },
  ];
  const bridge = { execution: 'channel', background: true };
  const { status, body, headers } = await relay.post(PATH, { ...HELLO, messages, bridge });
  expect([status, body.id]).toEqual([202, headers.get('X-Bridge-Job-Id')]);
  const held = await host();
  expect(held.messages[0].text).toBe('Be brief.\n\n<user>\nHello\n</user>\n\n<assistant>\nHi\n</assistant>');
  await held.answer('Done.');
  expect((await jobOf(relay, body.id)).result?.text).toBe('Done.');
});

test('a job that nobody takes ends at the deadline, and is not left in the queue', async () => {
  const error = await errorFrom(client.chat.completions.create({ ...HOSTED, model: 'bridge/hasty' }));
  expect(error.status).toBe(504);
  expect((await jobOf(relay, `${error.headers?.get('X-Bridge-Job-Id')}`)).status).toBe('canceled');
});

test('a waiting caller learns that its job was paused or canceled', async () => {
  for (const [verb, status] of Object.entries({ pause: 503, cancel: 409 })) {
    const waiting = errorFrom(client.chat.completions.create(HOSTED));
    await relay.post(`/v1/bridge/jobs/${await pendingJob()}/${verb}`);
    expect((await waiting).status).toBe(status);
  }
});

test('a full queue answers 429, and says when to try again', async () => {
  const thousand = 'WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000)';
  queryStore(
    machine,
    `${thousand} INSERT INTO jobs SELECT n, 'other', 'paused', doc FROM numbers, (SELECT doc FROM jobs LIMIT 1)`,
  );
  const { status, headers, body } = await relay.post(PATH, HELLO);
  queryStore(machine, `DELETE FROM jobs WHERE client = 'other'`);
  expect([status, headers.get('Retry-After'), body.error.type]).toEqual([429, '5', 'rate_limit_error']);
});

test('a paused relay answers 503, also to a caller that is already waiting', async () => {
  const waiting = errorFrom(client.chat.completions.create(HOSTED));
  const id = await pendingJob();
  await postAsOwner(machine, '/v1/bridge/admin/pause', {});
  expect(await waiting).toMatchObject({ status: 503, code: 'paused' });
  await jobReaches(relay, id, 'canceled');
  expect((await relay.post(PATH, HELLO)).body.error).toMatchObject({ code: 'paused', type: 'server_error' });
});
