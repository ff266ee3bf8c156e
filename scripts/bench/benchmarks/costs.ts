import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CostReport } from '../../../shared/costs/report.ts';
import { BIN, CHECKOUT, Machine } from '../../../tests/rig/machine.ts';
import { outputOf } from '../../../tests/rig/process.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import type { Figure } from '../figure.ts';
import { median, millisecondsOf, percentile } from '../sampling.ts';
import { generateHistory, generateSession } from '../transcripts.ts';

const PEER = 'ccusage@20.0.24';
const PEAK = import.meta.resolve('../costs-peak.js');
const ROUNDS = 7;
const COUNTS = ['input_tokens', 'output_tokens', 'cache_write_tokens', 'cache_read_tokens'] as const;

type Truth = Record<(typeof COUNTS)[number], number>;

/** Gives its native program, so that the baseline does not include the start of its Node launcher. */
function installPeer(): string {
  const folder = join(CHECKOUT, '.cache', PEER);
  const find = () => globSync(join(folder, 'node_modules/@ccusage/*/bin/ccusage'))[0] ?? '';
  if (!existsSync(find())) {
    const flags = ['--prefix', folder, '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, PEER], { stdio: ['ignore', 2, 2] });
  }
  // It is packed without this mode, which its launcher would set.
  chmodSync(find(), 0o755);
  return find();
}

/** One run of the command. It throws unless the totals are those of all that was generated. */
async function runCosts(machine: Machine, generated: Truth[]) {
  const start = performance.now();
  const finished = await machine.run(['node', '--import', PEAK, BIN, 'costs', '--json']);
  const milliseconds = performance.now() - start;
  const { totals }: CostReport = JSON.parse(outputOf(finished));
  for (const name of COUNTS) {
    const expected = generated.reduce((sum, truth) => sum + truth[name], 0);
    if (totals[name] !== expected) throw new Error(`Counted ${totals[name]} ${name}, but generated ${expected}.`);
  }
  return { milliseconds, megabytes: Number(finished.stderr) };
}

const forgetAll = (machine: Machine) => rmSync(machine.stateDir, { recursive: true, force: true });

async function measureRelay(machine: Machine): Promise<Figure> {
  forgetAll(machine);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await relay.overview();
  const waits: number[] = [];
  let isScanning = true;
  const scan = relay.get('/relay/api/costs').finally(() => {
    isScanning = false;
  });
  while (isScanning) waits.push(await millisecondsOf(() => relay.get('/healthz')));
  await scan;
  return {
    what: "The relay's answers during its first scan, p99",
    value: percentile(waits, 0.99),
    unit: 'ms',
    target: { atMost: 50 },
  };
}

async function measureUsual(): Promise<Figure[]> {
  await using machine = new Machine();
  const folder = machine.claudeDir;
  const generated: Truth[] = [generateHistory({ folder, bytes: 500e6 })];
  const peer = [installPeer(), 'daily', '--offline', '--json'];
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) {
    forgetAll(machine);
    const theirs = await millisecondsOf(async () => outputOf(await machine.run(peer)));
    const first = await runCosts(machine, generated);
    generated.push(generateSession({ folder, cwd: machine.project, bytes: 100e3, seed: 2 + round, blocked: false }));
    const repeat = await runCosts(machine, generated);
    // The first round only warms up.
    if (round) rounds.push({ theirs, first, repeat });
  }
  const baseline = { what: PEER, value: median(rounds.map(({ theirs }) => theirs)) };
  const first = median(rounds.map(({ first }) => first.milliseconds));
  const repeat = median(rounds.map(({ repeat }) => repeat.milliseconds));
  const peak = Math.max(...rounds.map(({ first }) => first.megabytes));
  return [
    { what: 'A first run on 500 MB', value: first, unit: 'ms', baseline, target: { atMost: 1 } },
    { what: 'A repeat, after one more session', value: repeat, unit: 'ms', baseline, target: { atMost: 0.25 } },
    { what: 'Peak memory', value: peak, unit: 'MB', target: { atMost: 200 } },
    await measureRelay(machine),
  ];
}

async function measureLarge(): Promise<Figure[]> {
  await using machine = new Machine();
  const folder = machine.claudeDir;
  const generated = [
    generateHistory({ folder, bytes: 4.4e9 }),
    generateSession({ folder, cwd: machine.project, bytes: 600e6, seed: 2 }),
  ];
  const first = await runCosts(machine, generated);
  const repeat = await runCosts(machine, generated);
  return [
    { what: 'A first run on 5 GB, with one file of 600 MB', value: first.milliseconds, unit: 'ms' },
    { what: 'Its repeat', value: repeat.milliseconds, unit: 'ms' },
    { what: 'Peak memory', value: Math.max(first.megabytes, repeat.megabytes), unit: 'MB', target: { atMost: 200 } },
  ];
}

export async function measure(): Promise<Figure[]> {
  return [...(await measureUsual()), ...(await measureLarge())];
}
