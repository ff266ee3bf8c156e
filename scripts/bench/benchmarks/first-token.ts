import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { startAnthropicMock } from '../../../tests/rig/anthropic/mock.ts';
import * as anthropic from '../../../tests/rig/anthropic/replies.ts';
import { installClaudeCode } from '../../../tests/rig/claude-code.ts';
import { ensureClis } from '../../../tests/rig/clis.ts';
import { installCodex } from '../../../tests/rig/codex.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { startOpenAiMock } from '../../../tests/rig/openai/mock.ts';
import * as openai from '../../../tests/rig/openai/replies.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import type { Figure } from '../figure.ts';
import { sideBySide } from '../sampling.ts';

const PROMPT = 'Name a bird.';
const ANSWER = 'Kingfisher';
const ROUNDS = 15;
/** Time for a relay to finish its start, or to warm its next worker, so that neither slows the other side. */
const SETTLE_MS = 500;

const DIRECT = {
  claude: ['-p', '--output-format', 'stream-json', '--include-partial-messages', '--verbose'],
  codex: ['exec', '--json', '--skip-git-repo-check', '-'],
};

/** Reads to the end, so that one sample's work is over before the next begins. */
async function timeToAnswer(start: number, output: AsyncIterable<Uint8Array> | null): Promise<number> {
  let [seen, took] = ['', 0];
  for await (const bytes of output ?? []) {
    seen += Buffer.from(bytes);
    if (!took && seen.includes(ANSWER)) took = performance.now() - start;
  }
  if (!took) throw new Error(`No answer came: ${seen}`);
  return took;
}

async function compare(machine: Machine, program: keyof typeof DIRECT, paid: string): Promise<Figure[]> {
  const start = () => startRelay(machine, ['--no-desktop-notify']);
  const relay = await start();
  const headers = { Authorization: `Bearer ${await relay.token()}` };
  const body = JSON.stringify({
    model: `bridge/${program}`,
    messages: [{ role: 'user', content: PROMPT }],
    stream: true,
  });

  async function throughApi(url: string): Promise<number> {
    await setTimeout(SETTLE_MS);
    const sent = performance.now();
    return timeToAnswer(sent, (await fetch(`${url}/v1/chat/completions`, { method: 'POST', headers, body })).body);
  }

  async function baseline(): Promise<number> {
    await setTimeout(SETTLE_MS);
    const sent = performance.now();
    const child = spawn(program, DIRECT[program], {
      cwd: machine.project,
      env: machine.env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    child.stdin.end(PROMPT);
    const [took] = await Promise.all([timeToAnswer(sent, child.stdout), once(child, 'close')]);
    return took;
  }

  const warm = await sideBySide(ROUNDS, { baseline, ours: () => throughApi(relay.url) });
  await relay.stop();
  const cold = await sideBySide(ROUNDS, {
    baseline,
    async ours() {
      await using fresh = await start();
      return await throughApi(fresh.url);
    },
  });

  const versus = (what: string, { ours, baseline }: typeof warm): Figure => ({
    what: `First token from ${program} on ${paid}, ${what}`,
    value: ours,
    unit: 'ms',
    baseline: { what: 'starting it directly', value: baseline },
  });
  return [
    { ...versus('with the API in use', warm), target: { atMost: 0.5 } },
    versus("on a relay's first request", cold),
    { what: 'What that first request adds', value: cold.ours - cold.baseline, unit: 'ms', target: { atMost: 30 } },
  ];
}

export async function measure(): Promise<Figure[]> {
  ensureClis();
  await using machine = new Machine();
  installClaudeCode(machine, machine.own(await startAnthropicMock(() => anthropic.say(ANSWER))), 'subscription');
  installCodex(machine, machine.own(await startOpenAiMock(() => openai.say(ANSWER))), 'subscription');
  const onPlans = [...(await compare(machine, 'claude', 'a plan')), ...(await compare(machine, 'codex', 'a plan'))];

  // With a key in the environment, the relay must first learn that no plan could pay instead.
  await using keyed = new Machine();
  installClaudeCode(keyed, keyed.own(await startAnthropicMock(() => anthropic.say(ANSWER))), 'api-key');
  return [...onPlans, ...(await compare(keyed, 'claude', 'a key'))];
}
