import { appendFileSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE } from '../../../shared/time.ts';
import type { Transcript } from '../../../tests/console/transcript.ts';
import { ensureClis } from '../../../tests/rig/clis.ts';
import { installCodex } from '../../../tests/rig/codex.ts';
import { writeConfig } from '../../../tests/rig/jobs.ts';
import { BRIDGEDECK, Machine } from '../../../tests/rig/machine.ts';
import { inOrder, type OpenAiMock, startOpenAiMock } from '../../../tests/rig/openai/mock.ts';
import { callTool, say } from '../../../tests/rig/openai/replies.ts';
import { queryStore } from '../../../tests/rig/owner.ts';
import { outputOf } from '../../../tests/rig/process.ts';
import { type Relay, startRelay } from '../../../tests/rig/relay.ts';
import { until } from '../../../tests/rig/until.ts';
import type { Figure } from '../figure.ts';
import { seededRandom } from '../random.ts';
import { millisecondsOf, sideBySide } from '../sampling.ts';
import { storeWork } from '../stored-work.ts';
import { generateHistory } from '../transcripts.ts';

const LARGE = { sessions: 500, events: 1_000_000, jobs: 50_000, history: 5e9, output: 100e6 };
const SMALL = { sessions: 50, events: 100_000, jobs: 5000, history: 0.5e9, output: 10e6 };
const FLAGS = ['--no-desktop-notify'];

/** What ten times the data may cost: work that should not grow with it, and work that must read all of it. */
const [FLAT, LINEAR] = [2, 12];
const LONGEST_STALL = 100;

interface Site {
  amounts: typeof LARGE;
  machine: Machine;
  api: OpenAiMock;
  relay: Relay;
  token: string;
  transcripts: Transcript[];
}

type Task = (site: Site) => Promise<unknown>;

const soon = (probe: () => unknown) => until(probe, { timeout: 10 * MINUTE });

async function setUp(machine: Machine, amounts: typeof LARGE): Promise<Site> {
  const api = machine.own(await startOpenAiMock());
  installCodex(machine, api, 'subscription');
  generateHistory({ folder: machine.claudeDir, bytes: amounts.history });
  const transcripts = await storeWork(machine, amounts);
  const relay = await startRelay(machine, FLAGS);
  await soon(async () => (await relay.sessions()).length === amounts.sessions);
  return { amounts, machine, api, relay, token: await relay.token(), transcripts };
}

const get =
  (path: string): Task =>
  async ({ relay, token }) => {
    const { status } = await relay.get(path, { token });
    if (status !== 200) throw new Error(`${path} gave ${status}.`);
  };

const command =
  (...args: string[]): Task =>
  async ({ machine }) =>
    outputOf(await machine.run(['sh', '-c', '"$@" > /dev/null', 'sh', ...BRIDGEDECK, ...args]));

const restart: Task = async (site) => {
  await site.relay.stop();
  site.relay = await startRelay(site.machine, FLAGS);
  site.relay.token = async () => site.token;
  await site.relay.overview();
};

/** From near the first event, as the very first are pruned, to a new one. */
const replay =
  (path: string): Task =>
  async ({ relay, token, amounts }) => {
    const { id } = (await relay.post<{ id: string }>('/v1/bridge/jobs', { prompt: 'Last', mode: 'channel' })).body;
    const headers = { Authorization: `Bearer ${token}`, 'Last-Event-ID': `${amounts.events / 100}` };
    for await (const chunk of (await fetch(relay.url + path, { headers })).body ?? []) {
      if (Buffer.from(chunk).includes(id)) return;
    }
    throw new Error(`${path} ended early.`);
  };

const hugeOutput: Task = async ({ relay, amounts, transcripts: [transcript] }) => {
  if (!transcript) throw new Error('There is no session.');
  const megabyte = JSON.stringify(seededRandom(2).text(900_000)).slice(1, -1);
  appendFileSync(transcript.path, '{"type":"user","message":{"content":[{"type":"tool_result","content":"');
  for (let size = 0; size < amounts.output; size += megabyte.length) await appendFile(transcript.path, megabyte);
  appendFileSync(transcript.path, '"}]}}\n');
  await relay.session({ key: transcript.overload().key, status: 'blocked' });
};

const hugeOutputInJob: Task = async (site) => {
  const cmd = `cat '${site.transcripts[0]?.path}'`;
  site.api.respond = inOrder(callTool('exec_command', { cmd }), say('Printed.'));
  await command('job', 'run', 'Print the log', '--profile', 'codex', '--wait')(site);
  if (!site.api.requests.at(-1)?.text.includes('Repeated 529')) throw new Error('The tool did not print to the end.');
};

/** The first session is blocked already. */
const limitAll: Task = async ({ machine, transcripts: [, ...transcripts] }) => {
  for (const transcript of transcripts) transcript.hitLimit(Date.now() + HOUR);
  const proposed = `SELECT 1 FROM actions WHERE status = 'pending' AND doc ->> 'kind' = 'handoff_group'
    AND json_array_length(doc, '$.covers') = ${transcripts.length}`;
  await soon(() => sleep(250).then(() => queryStore(machine, proposed).length));
};

const prune: Task = async (site) => {
  writeConfig(site.machine, { retention_days: 10 });
  await restart(site);
  const half = `SELECT 1 FROM notes WHERE name = 'pruned_through' AND doc + 0 >= ${site.amounts.events / 2}`;
  await soon(() => queryStore(site.machine, half).length);
};

const REPEATED: [what: string, task: Task, growth: number, rounds: number][] = [
  ['Restart to the first overview', restart, LINEAR, 3],
  ['GET overview', get('/relay/api/overview'), LINEAR, 20],
  ...['agent', 'job', 'decision'].map((category): (typeof REPEATED)[number] => [
    `GET journal, ${category} events`,
    get(`/relay/api/journal?category=${category}`),
    FLAT,
    20,
  ]),
  ['GET journal, a kind that never came', get('/relay/api/journal?category=agent&kinds=failure'), LINEAR, 20],
  ['bridgedeck status', command('status'), FLAT, 5],
  ['bridgedeck tool get_session', command('tool', 'get_session'), FLAT, 5],
  ['bridgedeck tool get_events', command('tool', 'get_events'), FLAT, 5],
  ['bridgedeck job list', command('job', 'list'), FLAT, 5],
  ['bridgedeck audit verify', command('audit', 'verify'), LINEAR, 1],
  ['bridgedeck audit export', command('audit', 'export'), LINEAR, 1],
];

/** These change the state, or keep the relay busy. It must go on answering meanwhile. */
const ONCE: [what: string, task: Task][] = [
  ['Replay of every event', replay('/relay/api/events')],
  ["Replay of the jobs' events", replay('/v1/bridge/events')],
  ['A tool output of 100 MB in a transcript, to the block after it', hugeOutput],
  ['A Codex job whose tool prints that transcript', hugeOutputInJob],
  ['One limit that stops every session, to a proposal for each', limitAll],
  ['Restart and pruning of half the events', prune],
];

async function withLongestStall(site: Site, task: Task): Promise<{ took: number; stall: number }> {
  let [stall, isOver] = [0, false];
  const timed = millisecondsOf(() => task(site)).finally(() => {
    isOver = true;
  });
  while (!isOver) {
    // A relay that is restarting does not answer.
    stall = Math.max(stall, await millisecondsOf(() => get('/healthz')(site)).catch(() => 0));
    await sleep(10);
  }
  return { took: await timed, stall };
}

/** 500 sessions, a million events, 50,000 jobs and 5 GB of old transcripts, against a tenth of each. */
export async function measure(): Promise<Figure[]> {
  ensureClis();
  await using smallMachine = new Machine();
  await using largeMachine = new Machine();
  const [small, large] = [await setUp(smallMachine, SMALL), await setUp(largeMachine, LARGE)];
  const figures: Figure[] = [];
  const compare = (what: string, value: number, baseline: number, atMost: number) =>
    figures.push({ what, value, unit: 'ms', baseline: { what: 'a tenth', value: baseline }, target: { atMost } });

  for (const [what, task, growth, rounds] of REPEATED) {
    const { ours, baseline } = await sideBySide(rounds, {
      ours: () => millisecondsOf(() => task(large)),
      baseline: () => millisecondsOf(() => task(small)),
    });
    compare(what, ours, baseline, growth);
  }
  for (const [what, task] of ONCE) {
    const baseline = await withLongestStall(small, task);
    const { took, stall } = await withLongestStall(large, task);
    compare(what, took, baseline.took, LINEAR);
    figures.push({
      what: 'Meanwhile, the slowest /healthz',
      value: stall,
      unit: 'ms',
      target: { atMost: LONGEST_STALL },
    });
  }
  return figures;
}
