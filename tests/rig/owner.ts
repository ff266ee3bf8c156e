import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type RequestOptions, request } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { text } from 'node:stream/consumers';
import type { ActionView } from '../../shared/api.ts';
import type { Machine } from './machine.ts';

/** Unlike `fetch`, it sends any header. A body in several pieces goes chunked. */
export async function rawRequest(options: RequestOptions, ...pieces: string[]) {
  const sent = request({ method: 'POST', agent: false, ...options });
  for (const piece of pieces.slice(0, -1)) sent.write(piece);
  const [response] = await once(sent.end(pieces.at(-1)), 'response');
  // A server that has refused the body need not read the rest of it.
  sent.on('error', () => {});
  const body = await text(response);
  return { status: Number(response.statusCode), body: body && JSON.parse(body) };
}

export function ownerToken(machine: Machine): string {
  return JSON.parse(readFileSync(join(machine.stateDir, 'relay.json'), 'utf8')).token;
}

/** Posts to the relay's socket, as the `bridgedeck` command and the hooks do. */
export function postAsOwner(machine: Machine, path: string, body: unknown, token = ownerToken(machine)) {
  const headers = { Authorization: `Bearer ${token}` };
  return rawRequest({ socketPath: join(machine.stateDir, 'relay.sock'), path, headers }, JSON.stringify(body));
}

/** What a `y` in a terminal sends, for tests that are not about the terminal. */
export function approveAsOwner(machine: Machine, { id, revision, digest }: ActionView) {
  return postAsOwner(machine, `/relay/api/actions/${id}/approve`, { revision, digest });
}

export function openStore(machine: Machine): DatabaseSync {
  return new DatabaseSync(join(machine.stateDir, 'bridgedeck.db'), { timeout: 10_000 });
}

/** Runs one statement on the relay's database, behind its back. */
export function queryStore(machine: Machine, sql: string) {
  using db = openStore(machine);
  return db.prepare(sql).all();
}
