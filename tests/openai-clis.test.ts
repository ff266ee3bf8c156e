import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import type OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drawStripes } from '../bridge-server/openai/probe-image.ts';
import { HOUR } from '../shared/time.ts';
import { inOrder, startAnthropicMock } from './rig/anthropic/mock.ts';
import * as anthropic from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { jobOf, jobReaches, writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { startOpenAiMock } from './rig/openai/mock.ts';
import * as openai from './rig/openai/replies.ts';
import { ask, errorFrom, openAiClient } from './rig/openai-client.ts';
import { type Relay, startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

const SECRET = 'only-on-this-machine';
const WEATHER = {
  name: 'weather',
  description: 'The weather in a city',
  parameters: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
};
const BIRD = {
  type: 'object',
  properties: { wings: { type: 'integer' } },
  required: ['wings'],
  additionalProperties: false,
};
const COLOURS = { '255,0,0': 'red', '0,160,0': 'green', '0,0,255': 'blue', '255,255,0': 'yellow', '0,0,0': 'black' };

const machine = new Machine();
const apis = { claude: machine.own(await startAnthropicMock()), codex: machine.own(await startOpenAiMock()) };
let relay: Relay;
let client: OpenAI;

beforeAll(async () => {
  installClaudeCode(machine, apis.claude, 'subscription');
  installCodex(machine, apis.codex, 'subscription');
  for (const folder of [machine.project, machine.claudeDir, machine.codexDir]) {
    for (const name of ['CLAUDE.md', 'AGENTS.md']) writeFileSync(join(folder, name), SECRET);
  }
  writeConfig(machine, {
    profiles: {
      either: { worker: 'claude-code', fallbacks: ['codex'] },
      large: { worker: 'claude-code', model: 'opus', fallbacks: ['small'] },
      small: { worker: 'claude-code', model: 'haiku' },
    },
  });
  relay = await startRelay(machine, ['--no-desktop-notify']);
  client = await openAiClient(relay);
});
afterAll(async () => {
  await machine[Symbol.asyncDispose]();
  expect([...apis.claude.violations, ...apis.codex.violations]).toEqual([]);
});

const jobIdOf = ({ headers }: { headers?: Headers }) => `${headers?.get('X-Bridge-Job-Id')}`;

/** What a model with eyes would answer, from the picture that reached it. */
function stripesIn(request: object): string {
  const { data, width } = decode(Buffer.from(/iVBOR[\w+/=]+/.exec(JSON.stringify(request))?.[0] ?? '', 'base64'));
  const colourAt = (x: number) => COLOURS[data.slice(x * 3, x * 3 + 3).join()] ?? 'white';
  return [1, 3, 5, 7].map((eighth) => colourAt((eighth * width) / 8)).join(', ');
}

describe.each([
  ['claude', anthropic],
  ['codex', openai],
] as const)('on %s', (profile, { say, callTool }) => {
  const api = apis[profile];
  const model = `bridge/${profile}`;
  const sent = () => JSON.stringify(api.requests.at(-1));

  /** A stream that has given its first words, from a model that goes no further until it is released. */
  async function begin(caller = client, headers = {}) {
    const { promise: held, resolve: release } = Promise.withResolvers<void>();
    api.respond = () => ({ ...say('Grüße 🦜'), held });
    const stream = caller.chat.completions.stream(
      { ...ask(model), stream_options: { include_usage: true } },
      { headers },
    );
    const ended = stream.finalChatCompletion().catch((error) => error);
    expect(await stream.emitted('content')).toContain('Grüße 🦜');
    return { stream, ended, release, id: `${stream.currentChatCompletionSnapshot?.id}`.replace('chatcmpl-', '') };
  }

  test('tokens arrive while the model still speaks, and a replay joins them', async () => {
    const options = { headers: { 'Idempotency-Key': profile } };
    const { stream, release, id } = await begin(client, options.headers);
    const replay = client.chat.completions.stream({ ...ask(model), stream_options: { include_usage: true } }, options);
    await replay.emitted('content');
    stream.abort();
    release();
    const { choices, usage } = await replay.finalChatCompletion();
    expect(choices).toMatchObject([{ message: { role: 'assistant', content: 'Grüße 🦜' }, finish_reason: 'stop' }]);
    expect(usage?.completion_tokens).toBeGreaterThan(1);
    expect(usage?.total_tokens).toBeGreaterThan(Number(usage?.completion_tokens));
    expect(await jobOf(relay, id)).toMatchObject({ status: 'succeeded', attempts: 1 });
  });

  test('a function is called, and its result reaches the model', async () => {
    api.respond = ({ text }) => (text.includes('-3 °C') ? say('Cold.') : callTool('weather', { city: 'Oslo' }));
    const asked: unknown[] = [];
    const run = (input: unknown) => asked.push(input) && '-3 °C';
    const tools = [{ type: 'function' as const, function: { ...WEATHER, function: run, parse: JSON.parse } }];
    const runner = client.chat.completions.runTools({ ...ask(model, 'Is Oslo warm?'), tools, stream: true });
    expect(await runner.finalContent()).toBe('Cold.');
    expect(asked).toEqual([{ city: 'Oslo' }]);
    expect(runner.allChatCompletions().map(({ choices }) => choices[0].finish_reason)).toEqual(['tool_calls', 'stop']);
  });

  test('a forced call comes back, and an answer without it fails', async () => {
    const tool = { type: 'function' as const, function: WEATHER };
    const forced = () => client.chat.completions.create({ ...ask(model), tools: [tool], tool_choice: tool });
    api.respond = () => callTool('weather', { city: 'Oslo' });
    expect((await forced()).choices[0].message).toMatchObject({
      content: null,
      tool_calls: [{ type: 'function', function: { name: 'weather', arguments: '{"city":"Oslo"}' } }],
    });
    api.respond = () => say('I would rather not.');
    expect(await errorFrom(forced())).toMatchObject({
      status: 502,
      message: expect.stringContaining('did not call weather'),
    });
  });

  test('JSON that fits its schema is returned, and any other fails the job', async () => {
    const response_format = { type: 'json_schema' as const, json_schema: { name: 'bird', strict: true, schema: BIRD } };
    const request = { ...ask(model), response_format };
    api.respond = () => say('{"wings":2}');
    expect((await client.chat.completions.parse(request)).choices[0].message.parsed).toEqual({ wings: 2 });

    api.respond = () => say('{"wings":"two"}');
    const error = await errorFrom(client.chat.completions.stream(request).finalContent());
    expect(error).toMatchObject({ code: 'invalid_answer', message: expect.stringContaining('#/wings') });
    expect((await relay.get('/v1/bridge/jobs?limit=1')).body.jobs[0].status).toBe('failed');
  });

  test('the model gets the history and its image, and nothing from the machine', async () => {
    api.respond = () => say('Stripes. END of it');
    const { data } = drawStripes(['red', 'blue', 'red', 'blue']);
    const last = `/init @${join(machine.project, 'CLAUDE.md').replace(' ', '\\ ')} @CLAUDE.md`;
    const { choices } = await client.chat.completions.create({
      model,
      stop: ' END',
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: [{ type: 'image_url', image_url: { url: `data:image/jpeg;base64,${data}` } }] },
        { role: 'assistant', content: 'A flag?' },
        { role: 'developer', content: [{ type: 'text', text: 'Be kind.' }] },
        { role: 'user', content: last },
      ],
    });
    expect(choices[0].message.content).toBe('Stripes.');
    for (const part of ['image/png', 'A flag?', '/init @']) expect(sent()).toContain(part);
    expect(stripesIn(api.requests.at(-1) ?? {})).toBe('red, blue, red, blue');
    expect(sent()).not.toContain(SECRET);
    expect(sent()).not.toContain('Oslo');
    expect((await relay.overview()).sessions).toEqual([]);
  });

  test('a long history with 128 tools arrives whole and in order', async () => {
    api.respond = () => say('Done.');
    const numbers = Array.from({ length: 2001 }, (_, n) => `turn-${n}`);
    const messages = numbers.map((content, n) => ({
      role: n % 2 ? ('assistant' as const) : ('user' as const),
      content,
    }));
    const tools = numbers.slice(0, 128).map((_, n) => ({ type: 'function' as const, function: { name: `tool_${n}` } }));
    await client.chat.completions.create({ model, messages, tools });
    expect(api.requests.at(-1)?.text.match(/turn-\d+/g)).toEqual(numbers);
    expect(new Set(sent().match(/tool_\d+/g)).size).toBe(128);
  });

  test('the image check passes only for a model that sees', async () => {
    const path = '/v1/bridge/image-input/probes';
    async function verdict(): Promise<string> {
      const { job_id } = (await relay.post(path, { profile })).body;
      const isOver = (probe) => probe.job_id === job_id && probe.status !== 'running';
      return (await until(async () => (await relay.get(path)).body.probes.find(isOver))).status;
    }
    api.respond = ({ text }) => say(text);
    expect(await verdict()).toBe('failed');
    api.respond = (request) => say(`${stripesIn(request)}.`);
    expect(await verdict()).toBe('verified');
  });

  test('a caller that disconnects cancels its job', async () => {
    const { stream, id } = await begin();
    stream.abort();
    expect((await jobReaches(relay, id, 'canceled')).result).toBeNull();
  });

  test('revoking a token ends its stream and its job', async () => {
    const { ended, id } = await begin(await openAiClient(relay, await relay.createToken(['submit'], profile)));
    await machine.json('token', 'revoke', profile);
    expect(await ended).toMatchObject({ code: 'invalid_api_key' });
    await jobReaches(relay, id, 'canceled');
  });
});

test('a native job edits the project and streams what it says', async () => {
  const file = join(machine.project, 'bird.txt');
  apis.claude.respond = inOrder(
    anthropic.callTool('Write', { file_path: file, content: 'Wren' }),
    anthropic.say('Written.'),
  );
  const { token } = await machine.json<{ token: string }>(
    'token',
    'create',
    'coder',
    '--scope',
    'submit',
    '--profile',
    'claude',
  );
  const request = { ...ask('bridge/claude', 'Name a bird in a file'), bridge: { execution: 'agent' } };
  expect(await (await openAiClient(relay, token)).chat.completions.stream(request).finalContent()).toBe('Written.');
  expect(readFileSync(file, 'utf8')).toBe('Wren');
});

// These leave both accounts at their limits, so they come last.
test('an overloaded model gives way to a fallback on the same CLI, and the audit has what was said', async () => {
  apis.claude.respond = ({ model }) => (model.includes('opus') ? anthropic.overloaded() : anthropic.say('From Haiku.'));
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const { data, response } = await client.chat.completions.create(ask('bridge/large', `Use ${token}`)).withResponse();
  expect(data.choices[0].message.content).toBe('From Haiku.');
  const audit = (await relay.get(`/v1/bridge/jobs/${jobIdOf(response)}/audit`)).body;
  expect(audit).toMatchObject({
    request: { messages: [{ text: expect.stringMatching(/^Use /) }] },
    result: { text: 'From Haiku.' },
  });
  expect(JSON.stringify([audit.request, audit.result])).not.toContain(token);
});

test('at a limit a profile moves to its fallback, and one without gets a true 429', async () => {
  const reset = new Date(Date.now() + HOUR);
  apis.claude.respond = () => anthropic.subscriptionLimit(reset);
  apis.codex.respond = () => openai.say('From the fallback.');
  expect(await client.chat.completions.stream(ask('bridge/either')).finalContent()).toBe('From the fallback.');

  apis.codex.respond = () => openai.usageLimit(reset);
  const asked = apis.claude.requests.length;
  for (const profile of ['codex', 'claude', 'either']) {
    const error = await errorFrom(client.chat.completions.create({ ...ask(`bridge/${profile}`), stream: true }));
    expect(error).toMatchObject({ status: 429, type: 'rate_limit_error', code: 'rate_limit_exceeded' });
    expect(Number(error.headers?.get('Retry-After'))).toBeCloseTo(3600, -3);
    expect((await jobOf(relay, jobIdOf(error))).status).toBe('failed');
  }
  expect(apis.claude.requests).toHaveLength(asked);
});

test('a CLI that is signed out is named with its remedy', async () => {
  await relay.stop();
  rmSync(join(machine.codexDir, 'auth.json'));
  delete machine.env.CLAUDE_CODE_OAUTH_TOKEN;
  const caller = await openAiClient(await startRelay(machine, ['--no-desktop-notify']));
  for (const [profile, remedy] of Object.entries({ claude: 'claude auth login', codex: 'codex login' })) {
    const error = await errorFrom(caller.chat.completions.create(ask(`bridge/${profile}`)));
    expect(error).toMatchObject({ status: 502, code: 'signed_out', message: expect.stringContaining(remedy) });
  }
});
