import { join } from 'node:path';
import * as z from 'zod';
import { CHECKOUT, Machine } from '../../../tests/rig/machine.ts';
import { outputOf } from '../../../tests/rig/process.ts';
import type { Figure } from '../figure.ts';
import { sideBySide } from '../sampling.ts';
import { BARE_SERVER, RELAY, startServer } from '../servers.ts';

const AUTOCANNON = [process.execPath, join(CHECKOUT, 'node_modules/autocannon/autocannon.js')];
const EVENT = JSON.stringify({ event: { kind: 'PostToolUse', tool_name: 'Bash', summary: 'x'.repeat(960) } });

const loadResult = z.object({ '2xx': z.number(), non2xx: z.literal(0), errors: z.literal(0), duration: z.number() });

async function requestsPerSecond(machine: Machine, url: string): Promise<number> {
  const request = ['--method', 'POST', '--headers', 'Content-Type=application/json', '--body', EVENT];
  const load = ['--connections', '64', '--duration', '3', '--json', `${url}/relay/api/ingest`];
  const result = loadResult.parse(JSON.parse(outputOf(await machine.run([...AUTOCANNON, ...request, ...load]))));
  return result['2xx'] / result.duration;
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  await using bare = await startServer(machine, BARE_SERVER);
  await using relay = await startServer(machine, RELAY);
  const { ours, baseline } = await sideBySide(5, {
    ours: () => requestsPerSecond(machine, relay.url),
    baseline: () => requestsPerSecond(machine, bare.url),
  });
  return [
    {
      what: 'Durable ingest, 1 KB events, 64 connections',
      value: ours,
      unit: 'requests/s',
      baseline: { what: 'a bare JSON server', value: baseline },
      target: { atLeast: 0.5 },
    },
  ];
}
