// Writes both databases in the newest format to fixtures/formats/.
import { strict as assert } from 'node:assert';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { DATABASES, fixtureOf, formatOf, tablesOf } from '../tests/formats/files.ts';
import { fillState } from '../tests/formats/sample.ts';
import { placeholders, scrub } from '../tests/formats/scrub.ts';
import { setup } from '../tests/rig/global-setup.ts';
import { Machine } from '../tests/rig/machine.ts';

await setup();
await using machine = new Machine();
await fillState(machine);

for (const name of Object.keys(DATABASES)) {
  using db = new DatabaseSync(join(machine.stateDir, `${name}.db`));
  const empty = tablesOf(db).filter((table) => !db.prepare(`SELECT 1 FROM ${table}`).get());
  assert.deepEqual(empty, [], 'tests/formats/sample.ts must put a record in each table');
  scrub(db, machine);
  // A copy has none of the pages that held the text from before.
  const copy = join(machine.root, name);
  db.prepare('VACUUM INTO ?').run(copy);
  const bytes = readFileSync(copy);
  for (const [real] of placeholders(machine)) assert(!bytes.includes(real), `${name}.db still holds ${real}`);
  const fixture = fixtureOf(name, formatOf(db));
  mkdirSync(dirname(fixture), { recursive: true });
  writeFileSync(fixture, bytes);
  console.log(fixture);
}
