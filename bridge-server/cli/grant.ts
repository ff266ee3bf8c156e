import { resolve } from 'node:path';
import type { Overview } from '../../shared/api.ts';
import { Refusal } from '../../shared/refusal.ts';
import { clockTime } from '../../shared/time.ts';
import { connectToRelay } from './client.ts';
import { approve } from './decide.ts';
import { endOf } from './end-time.ts';
import { answer, type Common, table } from './output.ts';
import { requireTerminal } from './prompt.ts';

interface Flags {
  after: string;
  until: string;
  dir?: string;
}

function minutesOf(after: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(m|min|h)?$/.exec(after) ?? [];
  if (amount) return Number(amount) * (unit === 'h' ? 60 : 1);
  throw new Refusal('INVALID_INPUT', `--after "${after}" is not a length of time.`, 'Write it like 10m or 1h.');
}

export async function createGrant(common: Common, agent: string, { after, until, dir }: Flags): Promise<void> {
  requireTerminal();
  const grant = {
    agent,
    after_minutes: minutesOf(after),
    until: endOf('--until', until),
    directory: dir && resolve(dir),
  };
  const client = connectToRelay(common.paths);
  const { id } = await client.post<{ id: string }>('grants', grant);
  try {
    await approve(common, id);
  } catch (error) {
    await client.post(`actions/${id}/reject`);
    throw error;
  }
}

export async function listGrants(common: Common): Promise<void> {
  const { grants, tab_grants } = await connectToRelay(common.paths).get<Overview>('overview');
  const rows = [
    ...grants.map(({ id, agent, after_minutes, until, directory }) => [
      id,
      clockTime(until),
      `Continue on ${agent} after ${after_minutes} min, ${directory ? `in ${directory}` : 'anywhere'}`,
    ]),
    ...tab_grants.map(({ id, profile, until }) => [id, clockTime(until), `A console tab starts work on ${profile}`]),
  ];
  answer(common, { grants, tab_grants }, rows.length ? table([['ID', 'UNTIL', 'ALLOWS'], ...rows]) : 'No grants.');
}

export async function revokeGrant(common: Common, id: string): Promise<void> {
  const client = connectToRelay(common.paths);
  const { grants, tab_grants } = await client.get<Overview>('overview');
  if (![...grants, ...tab_grants].some((grant) => grant.id === id)) {
    throw new Refusal('NOT_FOUND', `No grant in force has the id "${id}".`, '"bridgedeck grant list" shows them.');
  }
  answer(common, await client.post(`actions/${id}/reject`), `Revoked ${id}.`);
}
