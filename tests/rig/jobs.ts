import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JobDetail } from '../../shared/jobs/api.ts';
import type { Machine } from './machine.ts';
import type { RelayClient } from './relay.ts';
import { until } from './until.ts';

/** Call it before the relay starts. */
export function writeConfig(machine: Machine, config: object): void {
  mkdirSync(machine.stateDir, { recursive: true });
  writeFileSync(join(machine.stateDir, 'config.json'), JSON.stringify(config));
}

/** Queues a job with the `bridgedeck` command, and gives its id. */
export async function runJob(machine: Machine, prompt: string, ...flags: string[]): Promise<string> {
  return (await machine.json<{ id: string }>('job', 'run', prompt, ...flags)).id;
}

export async function jobOf(relay: RelayClient, id: string): Promise<JobDetail> {
  return (await relay.get<JobDetail>(`/v1/bridge/jobs/${id}`)).body;
}

export function jobReaches(relay: RelayClient, id: string, status: JobDetail['status']): Promise<JobDetail> {
  return until(() => jobOf(relay, id).then((job) => job.status === status && job), {
    what: `${id} to be ${status}`,
    show: () => jobOf(relay, id),
  });
}
