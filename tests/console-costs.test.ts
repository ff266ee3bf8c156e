import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { chooseFile } from './console/deck.ts';
import { test } from './console/fixture.ts';
import { approveCard, openTab } from './console/jobs.ts';
import { downloadBy, pick, press, shows, textOf, visit } from './console/page.ts';
import { Transcript } from './console/transcript.ts';

test("the ledger is drawn in the browser's time zone, with what is unpriced or unreadable named", async ({
  page,
  machine,
  relay,
}) => {
  const transcript = new Transcript(machine);
  const answerAt = (time: string, model: string) =>
    Object.assign(transcript, { age: Date.now() - Date.parse(time) })
      .prompt('Go on')
      .answer(model, 'Done.', 100_000);
  answerAt('2026-09-01T20:00Z', 'claude-haiku-4-5');
  appendFileSync(transcript.path, '{"type":"assistant","message":{"usage":{"input_tok\n');
  answerAt('2026-09-03T20:00Z', 'house-model');
  await page.emulateTimezone('Asia/Tokyo');
  await visit(page, '#/costs');
  await pick(page, 'Range', 'All time');
  const shown = await shows(page, 'Unpriced: house-model');
  expect(shown).toContain("1 line of the agents' files could not be read");
  expect(shown).toContain('Days are those of Asia/Tokyo');

  await page.click('.numbers summary');
  expect((await shows(page, 'unpriced', '.numbers tbody')).trim().split(/\s+/)).toEqual([
    '2026-09-02',
    '$0.10',
    '2026-09-03',
    '$0.00',
    '2026-09-04',
    'unpriced',
  ]);
  await page.focus('[role="slider"]');
  await page.keyboard.press('Home');
  expect(await shows(page, 'Sep 2, 2026', '.readout')).toContain('$0.10');

  await press(page, 'Model');
  await shows(page, 'unpriced', '.bars');
  const csv = await relay.get('/relay/api/costs.csv?by=model&time_zone=Asia/Tokyo');
  expect(await downloadBy(page, 'Export CSV', machine, 'costs-by-model.csv')).toContain(csv.body);
  await page.type('[placeholder="area:ai"]', 'area\n');
  await shows(page, 'Expected key:value', '[role="alert"]');
});

test('an ambiguous bill is refused until an option settles it, and the calculator follows its fields', async ({
  page,
  machine,
  relay,
}) => {
  await visit(page, '#/costs');
  await openTab(page, 'Bills');
  await chooseFile(page, machine, 'huge.csv', Buffer.alloc(20e6, 'x'));
  await press(page, 'Import');
  await shows(page, 'costs import', '[role="alert"]');
  await chooseFile(page, machine, 'latin.csv', Buffer.from('date,amount\ncafé', 'latin1'));
  await press(page, 'Import');
  await shows(page, 'Save it as CSV UTF-8');

  await chooseFile(page, machine, 'sales.csv', 'date;amount\n01/02/2026;"12,50"\n03/04/2026;"7,25"\nsoon;1\n');
  await press(page, 'Import');
  await shows(page, '--date-order', 'main [role="alert"]');
  await pick(page, 'Date order', 'dmy: 31/12/2026');
  await press(page, 'Import');
  await approveCard(page, machine, relay, 'Import a file');
  expect(await shows(page, '$19.75', '[aria-label="Imported files"]')).toContain('2026-02-01 to 2026-04-03');
  await shows(page, 'Line 4', '[aria-label="Not imported from sales.csv"]');

  await openTab(page, 'Per user');
  await pick(page, 'Model', 'claude-haiku-4-5');
  // 100 requests of 4,000 tokens in at $1 and 500 out at $5 a million. A batch costs half.
  await shows(page, '$650.00', '[aria-label="Cost a month"]');
  await page.locator('[name="batch_share"]').fill('100');
  await shows(page, '$325.00', '[aria-label="Cost a month"]');
  await page.locator('[name="batch_share"]').fill('120');
  await shows(page, 'Give 0 to 100');
  expect(await textOf(page, '.widget')).toBe('');
});
