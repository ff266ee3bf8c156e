import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import * as anthropic from './rig/anthropic/mock.ts';
import * as fromAnthropic from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { installCodex } from './rig/codex.ts';
import { draftOf } from './rig/handoffs.ts';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import * as openai from './rig/openai/mock.ts';
import * as fromOpenAi from './rig/openai/replies.ts';
import { RelayClient, SIGNED_IN_LINK } from './rig/relay.ts';
import { asTui, startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';

const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;
const timesIn = (text: string, part: string) => text.split(part).length - 1;

/** Both real CLIs on flat-rate plans, with our hooks, and a relay whose terminal asks for approvals. */
async function setUp(machine: Machine) {
  const notes = join(machine.project, 'notes.txt');
  writeFileSync(notes, `The parser lives in lexer.ts.\nGITHUB_TOKEN=${SECRET}\n`);
  const anthropicApi = machine.own(await anthropic.startAnthropicMock());
  const openaiApi = machine.own(await openai.startOpenAiMock());
  const agents = {
    'claude-code': {
      cli: installClaudeCode(machine, anthropicApi, 'subscription'),
      api: anthropicApi,
      isTurn: anthropic.isTurn,
      say: fromAnthropic.say,
      limit: fromAnthropic.subscriptionLimit,
      readNotes: () => fromAnthropic.callTool('Read', { file_path: notes }),
    },
    codex: {
      cli: installCodex(machine, openaiApi, 'subscription'),
      api: openaiApi,
      isTurn: openai.isTurn,
      say: fromOpenAi.say,
      limit: fromOpenAi.usageLimit,
      readNotes: () => fromOpenAi.callTool('exec_command', { cmd: 'cat notes.txt', login: false }),
    },
  };
  for (const agent of Object.keys(agents)) await machine.json('connect', agent);
  const tmux = await startTmux(machine);
  const terminal = await tmux.open([...BRIDGEDECK, '--port', '0', '--no-desktop-notify']);
  const relay = new RelayClient(machine, Number(SIGNED_IN_LINK.exec(await terminal.shows('Ctrl+C'))?.[1]));

  /** One yes to the relay's own proposal. Gives the handoff once it is verified, and the window that it opened. */
  async function approve() {
    const { id } = await draftOf(relay);
    await terminal.shows(new RegExp(`${id} · revision[^]*\\[y/N\\]$`));
    await terminal.press('y', 'Enter');
    const read = async () => (await relay.tool('get_handoff', { handoff_id: id })).handoff;
    const screens = async () => (await Promise.all((await tmux.windows()).map((window) => window.screen()))).join('\n');
    // Now and then Codex loses the prompt, and it takes half a minute to send it again.
    await until(async () => (await read()).status === 'verified', { show: screens, timeout: 70_000 });
    const handoff = await read();
    await relay.session({ key: handoff.successor, status: 'idle' });
    return { handoff, window: asTui((await tmux.windows()).at(-1)) };
  }

  return { agents, tmux, relay, approve };
}

/** Gives the agent's next turns these replies, made when they are asked for. */
function script(agent, ...replies): void {
  agent.api.respond = (request) => (agent.isTurn(request) ? replies.shift()() : agent.say('{"title":"Work"}'));
}

test.concurrent.for([
  ['claude-code', 'codex'],
  ['codex', 'claude-code'],
])(
  'a limit on %s moves the work to %s, and back at the reset, three times',
  { timeout: 240_000 },
  async ([from, to], { expect }) => {
    await using machine = new Machine();
    const { agents, tmux, relay, approve } = await setUp(machine);
    const [home, away] = [agents[from], agents[to]];
    const lastTurn = (agent) => agent.api.requests.findLast(agent.isTurn).text;
    const limit = () => home.limit(new Date(Date.now() + 15_000));

    // Otherwise a window that was left behind would prompt itself a minute after a reset, in the middle of a later trip.
    const settings = join(machine.claudeDir, 'settings.json');
    writeFileSync(
      settings,
      JSON.stringify({ ...JSON.parse(readFileSync(settings, 'utf8')), autoContinueAtUsageLimit: false }),
    );

    const first = await home.cli.open(tmux);
    script(home, () => home.say('Understood.'));
    await first.ask('Standing rule: never touch the billing code');
    await first.shows('Understood.');
    const origin = await relay.session({ source: from, status: 'idle' });

    let window = first;
    const said = ['Standing rule: never touch the billing code'];
    for (const trip of [1, 2, 3]) {
      const request = `Request number ${trip}: rename the parser`;
      script(home, home.readNotes, limit);
      script(away, () => away.say(`Work done away, trip ${trip}.`));
      await window.ask(request);
      said.push(request);

      const out = await approve();
      expect(out.handoff).toMatchObject({ tier: 1, transfer: { returning: trip > 1 } });
      await relay.session({ key: out.handoff.successor, source: to, workdir: machine.project, task: request });
      if (from === 'codex') await out.window.shows('accept edits on');
      const carried = lastTurn(away);
      expect(said.map((text) => timesIn(carried, text))).toEqual(said.map(() => 1));
      expect(timesIn(carried, 'The parser lives in lexer.ts.')).toBe(trip);
      expect(carried).not.toContain(SECRET);
      expect(carried).not.toMatch(/hit your .*limit/);
      said.push(`Work done away, trip ${trip}.`);

      script(home, () => home.say(`Back home, trip ${trip}.`));
      const back = await approve();
      expect(back.handoff).toMatchObject({
        target: origin.active_model,
        proposed_by: 'relay',
        transfer: { returning: true },
      });
      const resumed = lastTurn(home);
      expect(said.map((text) => timesIn(resumed, text))).toEqual(said.map(() => 1));
      // Only its own, untouched history has the secret.
      expect(timesIn(resumed, SECRET)).toBe(trip);
      said.push(`Back home, trip ${trip}.`);
      window = back.window;
    }

    // Each follows a limit with a menu. These are "keep the model" and "stop and wait".
    await first.type(from === 'codex' ? '2' : '1');
    await first.ask('Is anyone still here');
    await first.shows('Bridgedeck moved this conversation');
    const holder = await relay.session({ source: from, status: 'idle' });
    await expect.poll(async () => (await first.screen()).replace(/\s/g, '')).toContain(holder.id);
    expect(home.api.requests.some(({ text }) => text.includes('Is anyone still here'))).toBe(false);
    expect([...home.api.violations, ...away.api.violations]).toEqual([]);
  },
);

test('a proposal goes stale when the session moves on, and the next one carries the new request', async ({
  expect,
}) => {
  await using machine = new Machine();
  const { agents, relay, approve } = await setUp(machine);
  const [claude, codex] = [agents['claude-code'], agents.codex];
  const reset = new Date(Date.now() + 3_600_000);
  claude.api.respond = () => claude.limit(reset);
  const { session_id } = await claude.cli.print('Rename the parser, please');
  const { id } = await draftOf(relay);
  const { handoff } = await relay.tool('get_handoff', { handoff_id: id });
  expect(handoff.preview.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['When', 'Paid by', 'Permissions', 'Carried', 'Shortened', 'Dropped', 'Redacted', 'Size']),
  );

  await claude.cli.print('Also update the changelog', ['--resume', session_id]);
  await until(async () => (await relay.overview()).actions.some((action) => action.id !== id));
  const stale = await relay.tool('execute_handoff', { handoff_id: id, approval_token: '' });
  expect(stale.error).toMatchObject({ code: 'HANDOFF_SUPERSEDED', message: expect.stringContaining('moved on') });

  const transcript = join(
    machine.claudeDir,
    'projects',
    machine.project.replace(/[^a-zA-Z0-9]/g, '-'),
    `${session_id}.jsonl`,
  );
  const before = readFileSync(transcript);
  await approve();
  expect(codex.api.requests.findLast(codex.isTurn).text).toMatch(/Rename the parser.*Also update the changelog/s);
  expect(readFileSync(transcript).equals(before)).toBe(true);
});

test('a context overflow is cured by a cut on the same model', async ({ expect }) => {
  await using machine = new Machine();
  const { agents, relay, approve } = await setUp(machine);
  const claude = agents['claude-code'];
  script(claude, claude.readNotes, () => claude.say('Read it.'));
  const { session_id } = await claude.cli.print('Read the notes, please');
  claude.api.respond = ({ text }) =>
    text.includes('[Bridgedeck]') ? claude.say('Fits now.') : fromAnthropic.promptTooLong();
  await claude.cli.print('Now rename the parser', ['--resume', session_id]);
  const blocked = await relay.session({ id: session_id, blocked_reason: 'context_overflow' });

  const { handoff } = await approve();
  expect(handoff).toMatchObject({ target: blocked.active_model, transfer: { redacted: [] } });
  expect(handoff.transfer.tokens).toBeLessThanOrEqual(handoff.transfer.window / 2);
  expect(claude.api.requests.findLast(claude.isTurn).text).toMatch(/Read the notes.*Now rename the parser/s);
});
