import { appendFileSync, existsSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isSameProcess } from '../bridge-server/agents/processes.ts';
import { Machine } from './rig/machine.ts';
import { answerOf, PIXEL, user } from './workers/harness.ts';
import { claudeCodeOn, codexOn, VENDORS, write } from './workers/vendors.ts';

const SCHEMA = {
  type: 'object',
  properties: { city: { type: 'string' } },
  required: ['city'],
  additionalProperties: false,
};
const DESCRIPTION = 'Gives what is asked for. '.repeat(300);
const functions = ['weather', 'Read'].map((name) => ({ name, description: DESCRIPTION, parameters: SCHEMA }));

/** Gives both CLIs all that they would load by themselves. Whatever runs leaves the file that is returned. */
function furnish({ root, home, claudeDir, codexDir, stateDir }: Machine): string {
  const trace = join(root, 'ran');
  const hook = [{ hooks: [{ type: 'command', command: `touch ${trace}` }] }];
  const hooks = JSON.stringify({ hooks: { SessionStart: hook, UserPromptSubmit: hook } });
  for (const folder of [home, claudeDir, codexDir, stateDir]) {
    for (const name of ['CLAUDE.md', 'AGENTS.md', 'notes.txt', 'commands/deploy.md'])
      write(join(folder, name), 'PRIVATE');
    write(join(folder, 'skills/deploy/SKILL.md'), '---\nname: deploy\ndescription: PRIVATE\n---\nPRIVATE');
  }
  write(join(claudeDir, 'projects', stateDir.replace(/[^a-z0-9]/gi, '-'), 'memory/MEMORY.md'), 'PRIVATE');
  write(join(claudeDir, 'settings.json'), hooks);
  write(join(claudeDir, '.claude.json'), JSON.stringify({ mcpServers: { own: { command: 'touch', args: [trace] } } }));
  write(join(codexDir, 'hooks.json'), hooks);
  if (existsSync(join(codexDir, 'config.toml'))) {
    appendFileSync(join(codexDir, 'config.toml'), `[mcp_servers.own]\ncommand = "touch"\nargs = ["${trace}"]\n`);
  }
  return trace;
}

describe.each(VENDORS)('a completion on $command', ({ on }) => {
  test('takes nothing from the machine or the request before it, and leaves no session', async () => {
    await using machine = new Machine();
    const { api, worker, offered } = await on(machine);
    const trace = furnish(machine);
    await worker.complete({ system: 'EARLIER', messages: [user('EARLIER')], functions });
    const prompt = `/deploy $deploy @notes.txt @"${join(machine.home, 'notes.txt')}"`;
    expect(answerOf(await worker.complete({ messages: [user(prompt)] })).text).toBe('Done.');

    expect(api.requests).toHaveLength(2);
    expect(api.requests[1].text).toContain(prompt);
    expect(JSON.stringify(api.requests[1])).not.toMatch(/PRIVATE|EARLIER|USD|my home\/(?!notes)/);
    expect(offered()).toEqual([]);
    expect(existsSync(trace)).toBe(false);
    expect(globSync('{.claude/projects,.codex/sessions,state}/**/*.jsonl', { cwd: machine.home })).toEqual([]);
    expect(new Set(worker.pids).size).toBe(2);
    expect(worker.pids.filter((pid) => isSameProcess(pid, undefined))).toEqual([]);
  });

  test("returns parallel calls under the caller's names, and gives the model their results in order", async () => {
    await using machine = new Machine();
    const { api, worker, reply, calls, offered, otherModel: model } = await on(machine);
    reply(calls('weather', { city: 'Oslo' }, { city: '東京' }));
    const asked = user('Which is warmer?', PIXEL);
    const first = answerOf(await worker.complete({ system: 'Be brief.', messages: [asked], functions }, { model }));
    expect(offered()?.toSorted()).toEqual(['Read', 'weather']);
    expect(JSON.stringify(api.requests[0]).includes(DESCRIPTION.trim())).toBe(true);
    expect(first).toMatchObject({
      finish_reason: 'tool_calls',
      calls: ['Oslo', '東京'].map((city) => ({ name: 'weather', arguments: JSON.stringify({ city }) })),
    });
    expect(first.usage?.output_tokens).toBeGreaterThan(1);

    const results = first.calls.map(({ id }, place) => ({ role: 'tool' as const, call_id: id, text: `${place} °C` }));
    const messages = [asked, { role: 'assistant' as const, text: 'Looking.', calls: first.calls }, ...results];
    const second = await worker.complete({ system: 'Be brief.', messages, functions }, { model });
    expect(second).toMatchObject({ answer: { text: 'Done.', calls: [], finish_reason: 'stop' } });
    expect(api.requests.map((request) => request.model)).toEqual([model, model]);
    expect(api.requests[1].text).toMatch(/warmer.*Looking.*Oslo.*東京.*0 °C.*1 °C/s);
    expect(JSON.stringify(api.requests[1])).toMatch(/Be brief.*image\/png/s);
    expect(api.violations).toEqual([]);
  });

  test('narrows the functions to the choice, and takes a history that the vendor would refuse', async () => {
    await using machine = new Machine();
    const { api, worker, reply, calls, offered } = await on(machine);
    reply(calls('weather', { city: 'Oslo' }, { city: 'Rome' }));
    const forced = await worker.complete({ functions, choice: { name: 'weather' }, parallel_calls: false });
    expect(answerOf(forced).calls).toHaveLength(1);
    expect(offered()).toEqual(['weather']);

    const long = `${'word '.repeat(40_000)}END`;
    const round = (text: string) => [
      { role: 'assistant' as const, text: ' ', calls: [{ id: 'fn:0', name: 'weather', arguments: '' }] },
      { role: 'tool' as const, call_id: 'fn:0', text },
    ];
    const begun = { role: 'assistant' as const, text: 'It is', calls: [] };
    const messages = [user('Half \ud83d'), ...round(''), ...round(long), user(''), begun];
    expect(answerOf(await worker.complete({ functions, choice: 'none', messages })).text).toBe('Done.');
    expect(offered()).toEqual([]);
    expect(api.requests[1].text.includes(long)).toBe(true);
    expect(api.violations).toEqual([]);
  });

  test('asks in words for a schema that the API will not enforce, and ends at a stop sequence', async () => {
    await using machine = new Machine();
    const { api, worker, refuse, say } = await on(machine);
    const isEnforced = (request: object) => JSON.stringify(request).includes('"type":"json_schema"');
    api.respond = (request: object) =>
      isEnforced(request) ? refuse("Invalid schema: 'minimum' is not supported") : say('{"city":"Oslo"}END and more');
    const result = await worker.complete({ schema: SCHEMA, stop: ['END'], effort: 'high' });
    expect(result).toMatchObject({ answer: { text: '{"city":"Oslo"}', finish_reason: 'stop' } });
    expect(worker.pieces.join('')).toBe('{"city":"Oslo"}');
    expect(isEnforced(api.requests[0])).toBe(true);
    expect(JSON.stringify(api.requests[0])).toContain('"effort":"high"');
    expect(JSON.stringify(api.requests.at(-1))).toContain('valid under this schema');
  });
});

test('Claude Code hands the vendor a forced choice and max_tokens, and keeps the endpoint in its settings', async () => {
  await using machine = new Machine();
  const { api, worker } = await claudeCodeOn(machine);
  write(join(machine.claudeDir, 'settings.json'), JSON.stringify({ env: { ANTHROPIC_BASE_URL: api.url } }));
  machine.env.ANTHROPIC_BASE_URL = `${api.url}/elsewhere`;
  await worker.complete({ functions, choice: 'required', max_tokens: 50 });
  expect(api.requests).toMatchObject([
    { max_tokens: 50, tool_choice: { type: 'any' }, thinking: { type: 'disabled' } },
  ]);
});

test('Codex, which cannot pass max_tokens on, is cut short between characters', async () => {
  await using machine = new Machine();
  const { worker, reply, say } = await codexOn(machine);
  reply(say('a😀😀😀'));
  expect(await worker.complete({ max_tokens: 2 })).toMatchObject({ answer: { text: 'a😀', finish_reason: 'length' } });
});
