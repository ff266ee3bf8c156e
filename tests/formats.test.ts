import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { DATABASES, fixtureOf, formatOf } from './formats/files.ts';
import { jobOf, writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { queryStore } from './rig/owner.ts';
import { detailOf } from './rig/proposals.ts';
import { startRelay } from './rig/relay.ts';
import { consoleToken, runOf } from './rig/workflows.ts';

function layoutOf(name: string, path: string) {
  DATABASES[name](path).close();
  using db = new DatabaseSync(path);
  return { format: formatOf(db), schema: db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all() };
}

async function newestLayouts() {
  await using machine = new Machine();
  return Object.keys(DATABASES).map((name) => ({ name, ...layoutOf(name, join(machine.root, name)) }));
}

const newest = await newestLayouts();
const formats = Array.from({ length: Math.max(...newest.map(({ format }) => format)) }, (_, index) => index + 1);

test.each(formats)('the databases of format %d are upgraded, and give their records back', async (from) => {
  await using machine = new Machine();
  // The fixtures grow old.
  writeConfig(machine, { retention_days: 3650 });
  for (const { name, format, schema } of newest) {
    const path = join(machine.stateDir, `${name}.db`);
    copyFileSync(fixtureOf(name, Math.min(from, format)), path);
    expect(layoutOf(name, path), 'A released migration must not change').toEqual({ format, schema });
  }
  const column = (sql: string) => queryStore(machine, sql).flatMap(Object.values);
  const relay = await startRelay(machine, ['--no-desktop-notify']);

  expect((await machine.json('audit', 'verify')).entries).toBeGreaterThan(20);
  expect((await machine.json('token', 'list')).tokens).toContainEqual(expect.objectContaining({ name: 'ci' }));
  expect((await relay.overview()).approvers).toMatchObject([{ kind: 'extension' }, { kind: 'passkey' }]);

  const sessions = await Promise.all(column('SELECT key FROM sessions').map((key) => detailOf(relay, key)));
  expect(new Set(sessions.map(({ session }) => session.source))).toEqual(new Set(['claude-code', 'codex', 'generic']));
  expect((await detailOf(relay, 'claim:blocked')).handoff).toMatchObject({ target: 'small' });

  const jobs = await Promise.all(column('SELECT id FROM jobs ORDER BY rowid').map((id) => jobOf(relay, id)));
  expect(jobs).toMatchObject(
    Object.entries({ agent: 'Done.', inference: 'OK', channel: 'Done.' }).map(([mode, text]) => ({
      mode,
      result: { text },
    })),
  );
  expect(await runOf(relay, column('SELECT id FROM runs')[0])).toMatchObject({ status: 'succeeded' });

  const brief = JSON.stringify(await relay.tool('bridge_brief', { project: 'shop' }));
  for (const text of ['Add search', 'dark theme', 'Payments', 'Checkout', 'Indexed the catalogue', 'Which index?'])
    expect(brief).toContain(text);
  const chat = await relay.get('/relay/api/deck/chat', { token: await consoleToken(relay) });
  expect(chat.body.turns).toMatchObject([{ text: 'tasks p1' }]);

  const { totals } = (await relay.get('/relay/api/costs')).body;
  expect(totals.output_tokens).toBeGreaterThan(0);
  expect(totals.revenue_usd).toBe(1328.51);
  expect((await relay.get('/relay/api/costs?to=2026-09-30')).body.totals.spend_usd).toBe(2192.895);
});
