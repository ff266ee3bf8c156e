import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../shared/time.ts';
import { Transcript } from '../../../tests/console/transcript.ts';
import { Machine } from '../../../tests/rig/machine.ts';
import type { Figure } from '../figure.ts';
import { BARE_SERVER, RELAY, startServer } from '../servers.ts';
import { generateHistory } from '../transcripts.ts';

const SETTLING = 10 * SECOND;
/** Covers one round of the relay's slowest poll of the folders. */
const WATCHED = 30 * SECOND;

// Both read /proc, so this benchmark needs Linux.
function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

function cpuMilliseconds(pid: number): number {
  return readdirSync(`/proc/${pid}/task`)
    .map((thread) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10) / 1e6)
    .reduce((sum, time) => sum + time);
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  generateHistory({ folder: machine.claudeDir, bytes: 50e6 });
  for (let count = 0; count < 5; count++) {
    new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'Done.');
  }
  await using bare = await startServer(machine, BARE_SERVER);
  await using relay = await startServer(machine, RELAY);
  for (const { url } of [bare, relay]) await (await fetch(`${url}/healthz`)).text();

  await sleep(SETTLING);
  const before = cpuMilliseconds(relay.pid);
  await sleep(WATCHED);
  const share = (cpuMilliseconds(relay.pid) - before) / WATCHED;
  return [
    {
      what: 'Idle memory, with 5 recent sessions',
      value: residentMegabytes(relay.pid),
      unit: 'MiB',
      baseline: { what: 'a bare server', value: residentMegabytes(bare.pid) },
      target: { atMost: 1.6 },
    },
    { what: 'Idle CPU', value: 100 * share, unit: '% of a core', target: { atMost: 1 } },
  ];
}
