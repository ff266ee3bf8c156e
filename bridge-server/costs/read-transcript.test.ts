import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { claudeCodeUsage } from '../agents/claude-code/usage.ts';
import { codexUsage } from '../agents/codex/usage.ts';
import { fieldsOf } from '../agents/conversation-format.ts';
import { LONGEST_LINE, parseJson } from '../agents/json-lines.ts';
import { type ModelResponse, UNREADABLE, type UsageReader } from '../agents/usage-reader.ts';
import { type Bookmark, readTranscript, unread } from './read-transcript.ts';

const RUNS = { seed: 1, numRuns: 150 };
const folder = mkdtempSync(join(tmpdir(), 'bridgedeck-'));
const path = join(folder, 'transcript.jsonl');
afterAll(() => rmSync(folder, { recursive: true }));

function read(reader: UsageReader, earlier?: Bookmark, chunkSize = 65_536) {
  const responses: ModelResponse[] = [];
  const file = { path, size: statSync(path).size };
  const mark = readTranscript(file, reader, earlier, (found) => responses.push(found), Buffer.alloc(chunkSize));
  return { responses, mark };
}

/** What the reader makes of every line, with nothing passed over. */
function parseInFull(reader: UsageReader, lines: string[]) {
  const { known } = unread();
  const results = lines.map((line) => reader.read(fieldsOf(parseJson(line)), known));
  const unreadable = results.filter((result) => result === UNREADABLE).length;
  return { responses: results.filter((result) => typeof result === 'object'), known, unreadable };
}

/** JSON with its keys in an order, and with spaces, that `seed` decides. */
function spell(value: unknown, seed: number): string {
  const space = seed % 3 ? '' : ' ';
  if (Array.isArray(value)) return `[${value.map((item) => spell(item, seed)).join(`,${space}`)}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const place = ([key]: [string, unknown]) => crc32(`${seed}${key}${seed}`);
  const shuffled = Object.entries(value).sort((a, b) => place(a) - place(b));
  return `{${shuffled.map(([key, field]) => `${JSON.stringify(key)}${space}:${space}${spell(field, seed + 1)}`)}}`;
}

const DECOYS = [
  { type: 'assistant', message: { id: 'msg_decoy', usage: { input_tokens: 9, output_tokens: 9 } } },
  { type: 'api-request-route', credential: 'login' },
  { type: 'token_usage_record', payload: { response_id: 'decoy', usage: { output_tokens: 9 } } },
  { type: 'session_meta', payload: { id: 'decoy' } },
].map((decoy) => ({ ...decoy, timestamp: '2027-01-01T00:00:00.000Z' }));

/** What a message may hold: anything, including our own kinds of line as text and as a tool's structured input. */
const content = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(...DECOYS, ...DECOYS.map((decoy) => `\n${JSON.stringify(decoy)}\n`), 'max_tokens', '\\"}', '\ud83d'),
);
const count = fc.nat(500_000);
const name = fc.string({ unit: 'grapheme', minLength: 1 });
const timestamp = fc.integer({ min: 1.7e12, max: 1.9e12 }).map((time) => new Date(time).toISOString());
/** A short line is never passed over. */
const padding = fc.constantFrom('', 'x'.repeat(600), 'é'.repeat(600));
const line = (type: string, fields: object) => fc.record({ type: fc.constant(type), timestamp, padding, ...fields });
const event = (type: string, fields: object) => line('event_msg', { payload: line(type, fields) });

const claudeLine = fc.oneof(
  line('assistant', {
    cwd: name,
    sessionId: name,
    message: fc.record({
      id: fc.uuid(),
      model: name,
      content,
      usage: fc.record(
        { input_tokens: count, output_tokens: count, cache_read_input_tokens: count },
        { requiredKeys: [] },
      ),
    }),
  }),
  line('user', { message: fc.record({ content }), toolUseResult: content }),
  line('progress', { data: content }),
  line('api-request-route', {
    provider: fc.constantFrom('firstParty', 'bedrock'),
    credential: fc.constantFrom('key', 'login'),
  }),
);

const codexLine = fc.oneof(
  line('session_meta', {
    payload: fc.record({ id: name, cwd: name, account_scoped: fc.boolean(), base_instructions: content }),
  }),
  line('turn_context', { payload: fc.record({ cwd: name, model: name }) }),
  line('response_item', { payload: content }),
  line('token_usage_record', {
    payload: fc.record({ response_id: fc.uuid(), usage: fc.record({ input_tokens: count, output_tokens: count }) }),
  }),
  event('thread_settings_applied', {
    thread_settings: fc.record({ service_tier: fc.constantFrom('default', 'priority') }),
  }),
  event('token_count', {
    info: fc.record({
      total_token_usage: fc.record({ input_tokens: count }),
      last_token_usage: fc.record({ input_tokens: count }),
    }),
    rate_limits: fc.record({ primary: fc.constantFrom(null, { used_percent: 1 }) }),
  }),
  event('agent_message', { message: content }),
);

describe.each([
  ['Claude Code', claudeCodeUsage, claudeLine, (line) => line.type === 'assistant' && line.message.usage],
  ['Codex', codexUsage, codexLine, (line) => line.type === 'token_usage_record' && line.payload.usage],
])('%s', (_, reader, anyLine, usageOf) => {
  const lines = fc.array(
    fc.tuple(anyLine, fc.nat()).map(([value, seed]) => spell(value, seed)),
    { size: 'medium', maxLength: 25 },
  );

  test('agrees with a full parse in any key order, whatever the messages hold and wherever a chunk ends', async () => {
    const ending = fc.constantFrom('\n', '\r\n');
    await fc.assert(
      fc.property(lines, ending, fc.integer({ min: 1, max: 5000 }), (lines, ending, chunkSize) => {
        writeFileSync(path, lines.map((line) => line + ending).join(''));
        const { responses, mark } = read(reader, undefined, chunkSize);
        expect({ responses, known: mark.known, unreadable: mark.unreadable }).toEqual(parseInFull(reader, lines));
        const outputs = lines.map((line) => usageOf(JSON.parse(line))?.output_tokens).filter(Boolean);
        const outputById = new Map(responses.map(({ id, output }) => [id, output]));
        expect([...outputById.values()].filter(Boolean)).toEqual(outputs);
      }),
      RUNS,
    );
  });

  test('finds the same responses when the file grows in pieces that end anywhere', async () => {
    await fc.assert(
      fc.property(lines, fc.array(fc.nat(), { maxLength: 5 }), (lines, cuts) => {
        const bytes = Buffer.from(lines.map((line) => `${line}\n`).join(''));
        const ends = [...cuts.map((cut) => cut % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
        const found = new Map<string, ModelResponse>();
        let mark: Bookmark | undefined;
        writeFileSync(path, '');
        for (const [index, end] of ends.entries()) {
          appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
          const step = read(reader, mark);
          for (const response of step.responses) found.set(response.id, response);
          mark = step.mark;
        }
        const { responses, unreadable } = parseInFull(reader, lines);
        expect(found).toEqual(new Map(responses.map((response) => [response.id, response])));
        expect(mark).toMatchObject({ unreadable, lines: lines.length, offset: bytes.length });
      }),
      RUNS,
    );
  });

  test('a line that was cut short never adds tokens, and the lines around it are kept', async () => {
    await fc.assert(
      fc.property(lines, lines, anyLine, fc.nat(), (before, after, victim, cut) => {
        const whole = JSON.stringify(victim);
        const stump = whole.slice(0, 1 + (cut % (whole.length - 1)));
        writeFileSync(path, `${[...before, stump, ...after].join('\n')}\n`);
        const { responses, mark } = read(reader);
        const rest = parseInFull(reader, [...before, ...after]);
        expect(responses).toEqual(rest.responses);
        if (!stump.endsWith('}') || Buffer.byteLength(stump) < 500) expect(mark.unreadable).toBe(rest.unreadable + 1);
      }),
      RUNS,
    );
  });
});

const answer = (id: string, usage: object, more = {}) =>
  JSON.stringify({ type: 'assistant', timestamp: '2027-01-01T00:00:00Z', message: { id, usage }, ...more });

test('a line too long to hold, a count that is no count and a missing time are each named by their line', () => {
  const huge = JSON.stringify({ type: 'user', text: 'x'.repeat(LONGEST_LINE) });
  const bad = [{ output_tokens: -5, input_tokens: 9 }, { output_tokens: '7' }, { output_tokens: 1e300 }];
  const lines = [
    huge,
    '',
    ...bad.map((usage) => answer('bad', usage)),
    answer('late', { output_tokens: 1 }, { timestamp: 'x' }),
  ];
  writeFileSync(
    path,
    `\ufeff${[answer('first', { output_tokens: 1 }), ...lines, answer('last', { output_tokens: 2 })].join('\n')}`,
  );
  const { responses, mark } = read(claudeCodeUsage);
  expect(responses.map(({ id }) => id)).toEqual(['first', 'last']);
  expect(mark.unreadable_lines).toEqual([2, 4, 5, 6, 7]);
});

test('a file that has grown is read from its bookmark, and one that was rewritten from its start', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => `${answer(id, { output_tokens: 1 })}\n`);
  writeFileSync(path, a);
  const { mark } = read(claudeCodeUsage);
  const idsAfter = (text: string) => {
    writeFileSync(path, text);
    return read(claudeCodeUsage, mark).responses.map(({ id }) => id);
  };
  expect(idsAfter(a + b)).toEqual(['b']);
  expect(idsAfter(b + c)).toEqual(['b', 'c']);
  expect(idsAfter(c)).toEqual(['c']);
});

test("Codex's input includes its cached tokens, and its repeated totals are not counted", () => {
  writeFileSync(path, readFileSync(join(import.meta.dirname, '../../fixtures/codex/rollout-usage-limit.jsonl')));
  const each = { input: 500, cache_read: 400, cache_write: 100, output: 50, model: 'gpt-6.1-sol', billing: 'unknown' };
  expect(read(codexUsage).responses).toMatchObject([each, each, each, each]);
});
