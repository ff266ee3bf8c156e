import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIORITIES } from '../../../shared/deck/model.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { overHttp, overStdio } from '../../../tests/rig/mcp.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import type { Figure } from '../figure.ts';
import { seededRandom } from '../random.ts';
import { millisecondsOf, sideBySide } from '../sampling.ts';
import { generateHistory } from '../transcripts.ts';

const LARGE = { tasks: 5000, runs: 10_000, components: 500, history: 500e6 };
const SMALL = { tasks: 500, runs: 1000, components: 50, history: 50e6 };
const LINEAR = 12;

function projectOf({ tasks, runs, components }: typeof LARGE) {
  const random = seededRandom(tasks);
  const many = <Entry>(count: number, make: (index: number) => Entry) =>
    Array.from({ length: count }, (_, index) => ({ id: `e${index}`, ...make(index) }));
  const labels = (index: number) => [index % 7 ? `area:a${index % 23}` : 'area:ai'];
  return {
    ...{ format: 'bridgedeck-project', version: 1, project: { name: 'app' } },
    tasks: many(tasks, (index) => ({
      ...{ title: `Task ${index}`, notes: random.text(300) },
      ...{ priority: PRIORITIES[index % 4], labels: labels(index) },
    })),
    runs: many(runs, (index) => ({ summary: random.text(300), labels: labels(index), tasks: [`e${index % tasks}`] })),
    components: many(components, (index) => ({
      ...{ name: `Part ${index}`, paths: [`src/part${index}`] },
      uses: index ? [{ to: `e${index >> 1}` }] : [],
    })),
  };
}

function accepted(result: object): void {
  if ('isError' in result) throw new Error(JSON.stringify(result));
}

async function callsOn(machine: Machine, amounts: typeof LARGE): Promise<Record<string, () => Promise<object>>> {
  generateHistory({ folder: machine.claudeDir, bytes: amounts.history });
  await machine.run(['git', 'init', '--quiet']);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const file = join(machine.root, 'project.json');
  writeFileSync(file, JSON.stringify(projectOf(amounts)));
  await machine.json('import', file);
  const [http, stdio] = [await overHttp(machine, relay, await relay.token()), await overStdio(machine)];
  const chat = (text: string) => async () => (await relay.post<object>('/relay/api/deck/chat', { text })).body;
  return {
    'bridge_brief over HTTP': () => relay.tool('bridge_brief'),
    'bridge_brief over MCP on HTTP': () => http.call('bridge_brief'),
    'bridge_brief over MCP on stdio': () => stdio.call('bridge_brief'),
    'bridge_report over MCP on stdio': () => stdio.call('bridge_report', { summary: crypto.randomUUID() }),
    'bridgedeck brief': () => machine.json('brief'),
    'bridgedeck task list': () => machine.json('task', 'list'),
    'The chat: tasks p0 area:ai': chat('tasks p0 area:ai'),
    'The chat: map': chat('map'),
    'The chat: overview': chat('overview'),
    'The chat: costs all time by model': chat('costs all time by model'),
  };
}

/** 5,000 tasks, 10,000 runs, 500 components and 500 MB of transcripts, against a tenth of each. */
export async function measure(): Promise<Figure[]> {
  await using smallMachine = new Machine();
  await using largeMachine = new Machine();
  const [small, large] = [await callsOn(smallMachine, SMALL), await callsOn(largeMachine, LARGE)];
  const figures: Figure[] = [];
  for (const what of Object.keys(large)) {
    const sampler = (calls: typeof large) => () => millisecondsOf(() => calls[what]?.().then(accepted));
    const { ours, baseline } = await sideBySide(11, { ours: sampler(large), baseline: sampler(small) });
    figures.push({
      what,
      value: ours,
      unit: 'ms',
      baseline: { what: 'a tenth', value: baseline },
      target: { atMost: LINEAR },
    });
  }
  return figures;
}
