import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagnosticsSchema } from '../../bridge-server/agents/airlock/client.ts';
import { newsIn } from '../../bridge-server/agents/airlock/reading.ts';
import { entriesOf as claudeEntries } from '../../bridge-server/agents/claude-code/conversation-entries.ts';
import { transcriptTranslator } from '../../bridge-server/agents/claude-code/translate.ts';
import { entriesOf as codexEntries } from '../../bridge-server/agents/codex/conversation-entries.ts';
import { rolloutTranslator } from '../../bridge-server/agents/codex/translate.ts';
import { fieldsOf } from '../../bridge-server/agents/conversation-format.ts';
import { ingestSchema } from '../../bridge-server/agents/generic/contract.ts';
import { translateIngest } from '../../bridge-server/agents/generic/translate.ts';
import { resetTimeIn } from '../../bridge-server/agents/reset-time.ts';
import { chatBody } from '../../bridge-server/openai/chat-body.ts';
import { ignoredFields, jobInput, requireUsableSchema } from '../../bridge-server/openai/job-input.ts';
import { parse } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { measure } from '../../shared/sessions/headroom.ts';
import { observe } from '../../shared/sessions/observe.ts';
import { FAILURE_KINDS, newSession } from '../../shared/sessions/session.ts';
import { checkTemplate } from '../../shared/workflows/check.ts';
import { CHECKOUT } from '../rig/machine.ts';
import { mutationsOf } from './mutate.ts';
import { runs } from './runs.ts';

const NOW = '2027-01-02T12:00:00.000Z';
const RUNS = runs(1000);
/** Stored times are compared as strings, which works only with four digits of year. */
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/;

const linesOf = (fixture: string) =>
  readFileSync(join(CHECKOUT, 'fixtures', fixture), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Any error but a refusal fails the test. So does a fuzz that never gets past the first check. */
async function fuzz(inputs: fc.Arbitrary<unknown>, read: (input: unknown) => unknown): Promise<void> {
  let taken = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      if (await read(input)) taken++;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      expect(error.message.length).toBeLessThan(1000);
    }
  });
  await fc.assert(property, RUNS);
  expect(taken).toBeGreaterThan(RUNS.numRuns / 50);
}

function fold(observations) {
  const before = newSession({ id: 'a', source: 'any', realm: 'local' }, NOW);
  const { sessions, events, cooldowns = [] } = observe(before, [], { observations }, NOW);
  const [{ block, updated_at }] = sessions;
  const { meters = [] } = measure([], sessions[0], { observations }, NOW);
  const times = [updated_at, block?.resets_at, ...events.map(({ at }) => at), ...cooldowns.map(({ until }) => until)];
  for (const time of [...times, ...meters.map(({ resets_at }) => resets_at)]) expect(time ?? NOW).toMatch(TIME);
  for (const { summary } of events) expect(summary.length).toBeLessThanOrEqual(16_000);
  expect(FAILURE_KINDS).toContain(block?.reason ?? 'unknown');
  return observations.length > 0;
}

const CLAUDE_LINES = ['transcript', 'transcript-usage-limit-line'].flatMap((name) =>
  linesOf(`claude-code/${name}.jsonl`),
);
const CODEX_LINES = linesOf('codex/rollout-usage-limit.jsonl');

test.each([
  ['Claude Code', CLAUDE_LINES, () => transcriptTranslator('/projects/-app/a.jsonl', '', false), claudeEntries],
  ['Codex', CODEX_LINES, () => rolloutTranslator(false), codexEntries],
])('no damaged line of %s stops its reader or spoils its session', async (_, lines, newTranslator, entriesOf) => {
  const telling = lines.filter((line) => newTranslator()(line, NOW));
  const failures = telling.filter((line) => newTranslator()(line, NOW).signal?.is === 'failure');
  const damaged = fc.oneof(mutationsOf(...telling), mutationsOf(...failures));
  await fuzz(fc.array(damaged, { minLength: 1, maxLength: 3 }), (some) => {
    const translate = newTranslator();
    return fold(some.flatMap((line) => translate(line, NOW) ?? []));
  });
  await fuzz(mutationsOf(...lines), (line) => entriesOf(fieldsOf(line)).length);
});

test('a report is refused or folded', () => {
  const state = { session_id: 'a', cwd: '/a', model: 'm', models: ['m', { id: 'n', context_window: 9 }], task: 'Go' };
  const event = {
    kind: 'failure',
    failure: 'rate_limit',
    summary: 'Resets 3pm',
    resets_at: NOW,
    retry_after_seconds: 5,
  };
  return fuzz(mutationsOf({ state, event }), (body) => fold(translateIngest(parse(ingestSchema, body, ''), NOW)));
});

test("a router's diagnostics are turned down or folded", () => {
  const about = { timestamp: NOW, model: 'claude-opus-5' };
  const sample = {
    ...{ instance_id: 'i', profile: 'p', root_model: about.model, root_provider: 'anthropic', started_at: NOW },
    events: [
      { ...about, status: 200, outcome: 'completed', usage: { input_tokens: 5 } },
      { ...about, kind: 'rate_limit_chain_exhausted', retry_after: 60 },
    ],
    summary: [{ requests: 1 }],
    routes: [{ model: about.model, provider: 'anthropic', category: 'included', context_window: 9 }],
    cooldowns: [{ scope: 'model', model: about.model, remaining_seconds: 60 }],
  };
  return fuzz(mutationsOf(sample), (body) => {
    const diagnostics = parse(diagnosticsSchema, body, '');
    const { entries, changes } = newsIn({ url: '', diagnostics, models: [], canPin: false, workdir: null });
    for (const { billing } of changes.at(-1).facts.native.routes) expect(billing).toMatch(/^(flat|metered|unknown)$/);
    return fold([...entries, ...changes]);
  });
});

test('a chat request is refused or becomes a job', () => {
  const schema = { type: 'object', properties: { a: { $ref: '#/$defs/a' } }, $defs: { a: { pattern: '^a' } } };
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,iVBORw0KGgo=' } };
  const sample = {
    model: 'bridge/default',
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: [{ type: 'text', text: 'What is it?' }, image] },
      { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'look', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'c', content: 'A bird' },
    ],
    tools: [{ type: 'function', function: { name: 'look', parameters: schema } }],
    tool_choice: { type: 'function', function: { name: 'look' } },
    response_format: { type: 'json_schema', json_schema: { schema } },
    ...{ stop: ['x'], max_tokens: 5, reasoning_effort: 'low', bridge: { execution: 'inference' } },
  };
  return fuzz(mutationsOf(sample), async (sent) => {
    const body = parse(chatBody, sent, '');
    await requireUsableSchema(body);
    expect(jobInput(body).request.messages).not.toEqual([]);
    return ignoredFields(body);
  });
});

test('a template is refused or saved in a form that is accepted again', () => {
  const first = { id: 'a', profile: 'p', prompt: 'Do {{input.x}}', mode: 'agent', approval: true };
  const sample = {
    id: 't',
    description: 'Two steps',
    inputs: ['x'],
    steps: [first, { ...first, id: 'b', prompt: '{{steps.a}}', needs: ['a'] }],
  };
  return fuzz(mutationsOf(sample), (draft) => {
    const template = checkTemplate(draft, ['p']);
    expect(checkTemplate(template, ['p'])).toEqual(template);
    return template;
  });
});

test('a reset in prose is unknown, or a time that can be stored', () => {
  const words =
    'in at Jan Feb 31 29th 0 12 99 2027 0000 99999999999 3pm 25:61 1:05 am days h 1.5 tomorrow Mon , UTC PST';
  const more = ['(Europe/Berlin)', '(No/Where)', '(+25)', '2027-01-05T15:00:00Z', '9999-12-31T23:59-23:00'];
  const phrase = fc.array(fc.constantFrom(...words.split(' '), ...more), { minLength: 1, maxLength: 4 });
  const message = fc.tuple(fc.constantFrom('resets', 'try again in', 'resets in 99999999'), phrase);
  return fuzz(message, (parts) => {
    const time = resetTimeIn(parts.flat().join(' '), NOW);
    expect(time ?? NOW).toMatch(TIME);
    return time;
  });
});
