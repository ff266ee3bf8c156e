import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Scratch } from '../../../tests/transfer/scratch.ts';
import { codexLines, compaction, type Line, prompt, reply } from '../../../tests/transfer/transcripts.ts';

const AT = '2024-01-01T00:00:00.000Z';
const item = (payload: object) => ({ type: 'response_item', payload });

async function carry(lines: Line[]) {
  using scratch = new Scratch();
  return await scratch.move(scratch.file('codex', lines), 'claude-code');
}

function continuing(thread_id: string, end_byte_offset: number, text: string): Line[] {
  const meta = { type: 'session_meta', payload: { history_base: { thread_id, end_byte_offset } } };
  return [meta, ...codexLines([prompt(text)], AT, meta)];
}

test("a captured session keeps its patch and loses Codex's own context", async () => {
  using scratch = new Scratch();
  const path = join(import.meta.dirname, '../../../fixtures/codex/rollout-usage-limit.jsonl');
  const from = { source: 'codex', folder: scratch.root, path };
  const { prompts, text } = await scratch.move(from, 'claude-code');
  expect(prompts).toEqual(['Run the check @shell', '@patch add a file', 'carry on @limit please']);
  expect(text).toContain('Add File: hello034.txt');
  expect(text).not.toMatch(/vendor text|environment_context|usage limit/);
  expect((await scratch.move(from, 'codex')).text).toContain('"type":"custom_tool_call","call_id":"call_034"');
});

test('a fork of a rewound, archived thread has each earlier file only up to where it left', async () => {
  using scratch = new Scratch();
  const first = scratch.file('codex', codexLines([prompt('One')], AT), 'archived_sessions/rollout-x-aaa.jsonl');
  const rewound = continuing('aaa', statSync(first.path).size, 'Two');
  scratch.carryOn(first, [prompt('Regretted')]);
  const second = scratch.file('codex', rewound, 'sessions/2024/01/01/rollout-x-aaa_bbb.jsonl');
  const fork = scratch.file('codex', continuing('bbb', statSync(second.path).size, 'Three'));
  expect((await scratch.move(fork, 'claude-code')).prompts).toEqual(['One', 'Two', 'Three']);
});

test('a fork whose parent is gone is refused, not carried in part', async () => {
  await expect(carry(continuing('gone', 10, 'Two'))).rejects.toMatchObject({ code: 'TRANSCRIPT_MISSING' });
});

test('a file that continues itself is refused', async () => {
  using scratch = new Scratch();
  const from = scratch.file('codex', continuing('aaa', 9999, 'One'), 'sessions/rollout-x-aaa.jsonl');
  await expect(scratch.move(from, 'claude-code')).rejects.toMatchObject({ code: 'TRANSCRIPT_UNKNOWN_FORMAT' });
});

test('turns that an older Codex rolled back are not carried', async () => {
  const lines = codexLines([prompt('One'), reply('Kept'), prompt('Two'), reply('Regretted')], AT);
  const { prompts, text } = await carry([
    ...lines,
    { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } },
  ]);
  expect(prompts).toEqual(['One']);
  expect(text.match(/Kept|Regretted/g)).toEqual(['Kept']);
});

test('an encrypted summary does not take the work before it away', async () => {
  expect((await carry(codexLines([prompt('Go'), reply('Work'), compaction('')], AT))).text).toContain('Work');
});

test('a plan set from a script outlasts a compaction', async () => {
  const script = item({
    type: 'custom_tool_call',
    call_id: 'a',
    name: 'exec',
    input: 'await tools.update_plan(thePlan)',
  });
  const { text } = await carry([
    ...codexLines([prompt('Go')], AT),
    script,
    ...codexLines([compaction('Gist')], AT, script),
  ]);
  expect(text).toContain('thePlan');
});

test("a part's label outranks its looks", async () => {
  const content = ['A hook spoke', '<environment_context> is what?'].map((text) => ({ type: 'input_text', text }));
  const labels = { content_item_kinds: ['hooks.context', 'user.text'] };
  const message = item({ type: 'message', role: 'user', content, internal_chat_message_metadata_passthrough: labels });
  expect((await carry([...codexLines([], AT), message])).prompts).toEqual(['<environment_context> is what?']);
});

test.each([
  { type: 'message', role: 'user', body: 'New' },
  { type: 'message', role: 'user', content: [{ type: 'rich_text', body: 'New' }] },
  { type: 'utterance', role: 'user' },
])('a prompt of a newer shape is refused, not left out: %j', async (payload) => {
  const lines = [...codexLines([prompt('Go')], AT), item(payload)];
  await expect(carry(lines)).rejects.toMatchObject({ code: 'TRANSCRIPT_UNKNOWN_FORMAT' });
});

test('a new way of keeping history is refused', async () => {
  const meta = { type: 'session_meta', payload: { history_mode: 'elsewhere' } };
  const lines = [meta, ...codexLines([prompt('Go')], AT, meta)];
  await expect(carry(lines)).rejects.toMatchObject({ code: 'TRANSCRIPT_UNKNOWN_FORMAT' });
});
