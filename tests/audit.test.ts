import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { openStore } from './rig/owner.ts';
import { approveProposal } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';

const logOf = (machine) => join(machine.stateDir, 'audit.jsonl');

async function decideAndStop(machine, relay, id = 'api'): Promise<void> {
  await blockClaim(relay, id);
  const [{ key }] = await relay.sessions();
  await relay.tool('execute_handoff', await approveProposal(machine, relay, key));
  await relay.stop();
}

test.for([
  ['an edited entry', `UPDATE events SET actor = 'someone' WHERE kind = 'approved'`, 'database was edited'],
  ['a removed entry', `DELETE FROM events WHERE kind = 'approved'`, 'one before it was removed'],
  ['a removed last entry', `DELETE FROM events WHERE kind = 'executed'`, 'but not in the database'],
])('verify finds %s in the database', async ([, change, fault], { machine, relay }) => {
  await decideAndStop(machine, relay);
  using db = openStore(machine);
  expect(() => db.exec(change)).toThrow('append-only');
  db.exec(`DROP TRIGGER decisions_never_change; DROP TRIGGER decisions_are_kept; ${change}`);
  expect(await machine.bridgedeck('audit', 'verify')).toMatchObject({ code: 1, stderr: expect.stringMatching(fault) });
});

test('verify finds an edited, removed or blanked line in the log file', async ({ machine, relay }) => {
  await decideAndStop(machine, relay);
  const log = readFileSync(logOf(machine), 'utf8');
  const approval = /.*"kind":"approved".*\n/;
  for (const changed of [
    log.replace('"terminal"', '"someone"'),
    log.replace(approval, ''),
    log.replace(approval, 'null\n'),
  ]) {
    writeFileSync(logOf(machine), changed);
    const verified = await machine.bridgedeck('audit', 'verify');
    expect(verified).toMatchObject({ code: 1, stderr: expect.stringContaining('audit.jsonl was edited') });
  }
});

test("half an emoji or a NUL in an agent's text raises no false alarm", async ({ machine, relay }) => {
  await decideAndStop(machine, relay, 'cut \0 short \ud83d');
  expect(await machine.json('audit', 'verify')).toEqual({ ok: true, entries: 4 });
});

test('a log file that a crash cut short, or that is gone, is made whole again', async ({ machine, relay }) => {
  await decideAndStop(machine, relay);
  const exported = (await machine.bridgedeck('audit', 'export')).stdout;
  expect(readFileSync(logOf(machine), 'utf8')).toBe(exported);

  writeFileSync(logOf(machine), exported.slice(0, -40));
  await (await startRelay(machine)).stop();
  expect(readFileSync(logOf(machine), 'utf8').split('\n').at(-2)).toBe(exported.split('\n').at(-2));
  expect(await machine.json('audit', 'verify')).toMatchObject({ ok: true });

  rmSync(logOf(machine));
  await startRelay(machine);
  expect(readFileSync(logOf(machine), 'utf8')).toBe(exported);
});

test('a log file that is rotated under a running relay raises no false alarm', async ({ machine, relay }) => {
  await relay.createToken(['read']);
  rmSync(logOf(machine));
  await relay.createToken(['read']);
  expect(await machine.json('audit', 'verify')).toEqual({ ok: true, entries: 2 });
});
