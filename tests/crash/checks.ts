import { readlinkSync } from 'node:fs';
import { isRunning, readProc } from '../../bridge-server/agents/processes.ts';
import { namesIn } from '../../bridge-server/agents/watch-folder.ts';
import type { Machine } from '../rig/machine.ts';
import { openStore } from '../rig/owner.ts';
import { kill } from '../rig/process.ts';
import { until } from '../rig/until.ts';
import type { Witness } from './witness.ts';

/** Each query names what happened twice. */
const REPEATS = [
  `SELECT 'The action ' || (data ->> 'action_id') || ' was ' || kind FROM events
    WHERE category = 'decision' AND kind IN ('approved', 'executed', 'resume_requested', 'launched', 'deck_action_started', 'deck_action_finished')
    GROUP BY 1 HAVING count(*) > 1`,
  `SELECT 'A job was made for ' || coalesce(doc ->> 'step', doc ->> 'title') FROM jobs GROUP BY 1 HAVING count(*) > 1`,
  `SELECT 'A run was made for ' || (doc ->> 'inputs') FROM runs GROUP BY 1 HAVING count(*) > 1`,
  `SELECT job_id || ' was started' FROM attempts WHERE number > 1`,
];

function worksIn(pid: number, folder: string): boolean {
  try {
    return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder) && isRunning(pid);
  } catch {
    return false;
  }
}

/** With no relay running, nothing may stay at work on the machine. It is told by its directory, on Linux. */
export async function orphansOn({ root }: Machine): Promise<string[]> {
  const left = () =>
    namesIn('/proc')
      .map(Number)
      .filter((pid) => pid && worksIn(pid, root));
  await until(() => !left().length).catch(() => {});
  return left().map((pid) => {
    const fault = `Process ${pid} outlived the relay: ${readProc(pid, 'cmdline')?.replaceAll('\0', ' ')}`;
    kill(pid, 'SIGKILL');
    return fault;
  });
}

export async function faultsIn(machine: Machine, witness: Witness, outside: string[]): Promise<string[]> {
  const audit = await machine.bridgedeck('audit', 'verify');
  using db = openStore(machine);
  const firstColumn = (sql: string) => db.prepare(sql).all().flatMap(Object.values).map(String);
  const effects = Map.groupBy([...witness.effects, ...outside], (effect) => effect);
  const repeats = [...REPEATS.flatMap(firstColumn), ...[...effects].flatMap(([effect, all]) => (all[1] ? effect : []))];
  return [
    ...witness.brokenPromises(db),
    ...repeats.map((repeat) => `${repeat} twice`),
    ...firstColumn('PRAGMA quick_check').filter((verdict) => verdict !== 'ok'),
    ...(audit.code ? [audit.stderr] : []),
  ];
}
