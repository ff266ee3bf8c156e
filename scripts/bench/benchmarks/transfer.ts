import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TransferRequest } from '../../../bridge-server/transfer/request.ts';
import { ensureClis } from '../../../tests/rig/clis.ts';
import { installCodex } from '../../../tests/rig/codex.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import { startOpenAiMock } from '../../../tests/rig/openai/mock.ts';
import { outputOf } from '../../../tests/rig/process.ts';
import type { Figure } from '../figure.ts';
import { median, sideBySide } from '../sampling.ts';
import { generateSession } from '../transcripts.ts';
import { timeImporter } from '../transfer-importer.ts';
import type { Measured } from '../transfer-once.ts';

const ONCE = join(import.meta.dirname, '../transfer-once.ts');
const WINDOW = 272_000;

function sessionOf(machine: Machine, megabytes: number) {
  const folder = machine.claudeDir;
  const { path, prompts } = generateSession({ folder, cwd: machine.project, bytes: megabytes * 1e6 });
  const request: TransferRequest = {
    from: { source: 'claude-code', folder, path },
    to: { source: 'codex', folder: machine.codexDir },
    model: 'gpt-6.2-sol',
    window: WINDOW,
    workdir: machine.project,
    session_id: crypto.randomUUID(),
    now: new Date().toISOString(),
    staging: join(machine.root, 'staged'),
  };
  const runs: Measured[] = [];
  return {
    prompts,
    highest: (key: keyof Measured) => Math.max(...runs.map((run) => run[key])),
    async prepare(): Promise<number> {
      const run: Measured = JSON.parse(outputOf(await machine.run(['node', ONCE, JSON.stringify(request)])));
      runs.push(run);
      return run.milliseconds;
    },
    wholePrompts() {
      const found = readFileSync(request.staging, 'utf8').matchAll(/PROMPT_(\d+)_START[^…\n]*PROMPT_\1_END/g);
      return new Set(found.map(([, turn]) => turn)).size;
    },
    [Symbol.dispose]: () => rmSync(path),
  };
}

async function measureLarge(machine: Machine, megabytes: number, timeFor20: number): Promise<Figure[]> {
  using session = sessionOf(machine, megabytes);
  const value = median([await session.prepare(), await session.prepare(), await session.prepare()]);
  const memory = megabytes <= 200 ? { atMost: 250 } : undefined;
  const baseline = { what: 'the 20 MB session', value: timeFor20 };
  return [
    { what: `Preparing ${megabytes} MB`, value, unit: 'ms', baseline, target: { atMost: megabytes / 20 } },
    { what: 'Its peak memory', value: session.highest('peakMegabytes'), unit: 'MB', target: memory },
    { what: 'Its longest stall', value: session.highest('longestStall'), unit: 'ms', target: { atMost: 50 } },
  ];
}

async function measureUsual(machine: Machine): Promise<[time: Figure, ...Figure[]]> {
  using session = sessionOf(machine, 20);
  const { ours, baseline } = await sideBySide(7, { ours: session.prepare, baseline: () => timeImporter(machine) });
  const { prompts } = session;
  return [
    {
      what: "Preparing 20 MB for Codex, with the worker's start",
      value: ours,
      unit: 'ms',
      baseline: { what: "Codex's importer", value: baseline },
      target: { atMost: 0.5 },
    },
    { what: `Kept whole, of ${prompts}`, value: session.wholePrompts(), unit: 'prompts', target: { atLeast: prompts } },
    {
      what: "The main thread's longest stall",
      value: session.highest('longestStall'),
      unit: 'ms',
      target: { atMost: 50 },
    },
  ];
}

export async function measure(): Promise<Figure[]> {
  ensureClis();
  await using machine = new Machine();
  installCodex(machine, machine.own(await startOpenAiMock()));
  outputOf(await machine.run(['git', 'init']));
  const usual = await measureUsual(machine);
  const time = usual[0].value;
  return [...usual, ...(await measureLarge(machine, 200, time)), ...(await measureLarge(machine, 600, time))];
}
