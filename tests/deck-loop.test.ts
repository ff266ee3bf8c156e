import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer';
import { expect } from 'vitest';
import type { CostReport } from '../shared/costs/report.ts';
import { actionOfKind, enrol } from './console/authenticator.ts';
import { say } from './console/deck.ts';
import { signIn, test } from './console/fixture.ts';
import { press, shows, textOf, visit } from './console/page.ts';
import { writeConfig } from './rig/jobs.ts';
import { connectedAgent, type McpCall } from './rig/mcp.ts';
import { approveAsOwner } from './rig/owner.ts';
import { startRelay } from './rig/relay.ts';
import { write } from './workers/vendors.ts';

const CREDENTIAL = 'opensesame-for-one-run';

/** The exact figures behind a chart, by day. */
function numbersOf(page: Page, chart: string) {
  return page.$$eval(`section.widget[aria-label="${chart}"] details.numbers tbody tr`, (rows) =>
    rows.map((row) => [...row.querySelectorAll('data')].map(({ value }) => Number(value))),
  );
}

test('both real agents report into the deck, its chart equals the ledger, and a deploy waits for a passkey', async ({
  machine,
  tab,
}) => {
  for (const file of ['api/server.ts', 'api/server.test.ts', 'web/page.ts']) write(join(machine.project, file), '');
  await machine.run(['git', 'init', '--quiet']);
  mkdirSync(join(machine.claudeDir, 'projects'), { recursive: true });
  const received = join(machine.root, 'received');
  const ship = machine.fake(
    'ship',
    `require('node:fs').writeFileSync('${received}', process.env.KEY); console.log('Shipped with', process.env.KEY)`,
  );
  const mint = machine.fake('mint', `console.log('${CREDENTIAL}')`);
  const parameters = { to: { type: 'choice', values: ['staging', 'production'] } };
  const deploy = { argv: ['ship', '{to}'], parameters, credential: { argv: ['mint'], env: 'KEY' } };
  writeConfig(machine, { actions: { deploy } });
  const claude = await connectedAgent(machine, 'claude-code');
  const codex = await connectedAgent(machine, 'codex');
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await signIn(tab, relay);
  const key = await enrol(tab, machine, relay);
  await visit(tab, '#/deck');
  await shows(tab, 'Latest runs');

  const work = (name: string, paths: string, summary: string, label: string): McpCall[] => [
    ['bridge_brief'],
    ['bridge_report', { summary, labels: [label] }],
    ['bridge_component', { name, level: 'container', paths: [paths], status: 'exists' }],
    ['bridge_component', { name: 'Billing', level: 'container', paths: ['billing/**'], status: 'exists' }],
  ];
  const first = await claude.call(work('API', 'api/**', 'Built the recommender', 'area:ai'));
  await shows(tab, 'Built the recommender', 'section.widget[aria-label="Latest runs"]');
  const second = await codex.call(work('Web', 'web/**', 'Drew the front page', 'area:web'));
  await shows(tab, 'Drew the front page', 'section.widget[aria-label="Latest runs"]');
  for (const { results } of [first, second]) {
    expect(results.map(({ ok }) => ok)).toEqual([true, true, true, false]);
    expect(results[3].error?.message).toContain('its paths match no file');
  }
  expect(second.received[0]).toContain('Built the recommender');
  await say(tab, 'components');
  const components = await shows(tab, 'api/**', 'section.widget[aria-label="Components"]');
  expect(components).toMatch(/exists\s+API\s+container\s+1\s+1/);
  expect(components).toMatch(/exists\s+Web\s+container\s+1\s+0/);
  expect(components).not.toContain('Billing');

  const today = new Date().toISOString().slice(0, 10);
  const bill = join(machine.root, 'bill.csv');
  writeFileSync(
    bill,
    `date,amount,item,labels\n${today},12.34,GPUs,area:ai\n${today},99,CDN,area:web\n2020-01-01,5,GPUs,area:ai\n`,
  );
  await machine.json('costs', 'import', bill, '--kind', 'cloud', '--vendor', 'acme');
  await tab.emulateTimezone('UTC');
  await say(tab, 'What did area:ai cost this month?');
  await tab.locator('section.widget[aria-label="Cost by day"] details.numbers summary').click();
  const ledger = await machine.json<CostReport>('costs', '--label', 'area:ai', '--month', 'this');
  const session = await machine.json<CostReport>('costs', '--session', first.session_id);
  expect(session.totals.cost_usd).toBeGreaterThan(0);
  expect(ledger.totals).toMatchObject({
    cost_usd: session.totals.cost_usd,
    output_tokens: session.totals.output_tokens,
  });
  expect(ledger.totals.spend_usd + ledger.totals.unknown_billing_usd).toBeCloseTo(
    12.34 + Number(session.totals.cost_usd),
    9,
  );
  const drawn = async () => (await numbersOf(tab, 'Cost by day')).flat().filter(Boolean);
  await expect
    .poll(drawn)
    .toEqual(ledger.rows.flatMap((row) => [row.spend_usd, row.unknown_billing_usd]).filter(Boolean));

  const asking = codex.call([
    ['bridge_request_action', { action: 'deploy', parameters: { to: 'production' }, reason: 'The page is ready' }],
    ['bridge_request_action', ([{ action_id }]) => ({ action_id, wait_seconds: 50 })],
  ]);
  const action = await actionOfKind(relay, 'named_action');
  expect((await approveAsOwner(machine, action)).body.error.code).toBe('PASSKEY_REQUIRED');
  await visit(tab, '#/');
  await shows(tab, 'ship production');
  const taps = await key.signatures();
  await press(tab, 'Approve and run A');
  expect([ship.calls(), mint.calls(), existsSync(received)]).toEqual([[], [], false]);
  await press(tab, 'Use passkey');

  const { results, request } = await asking;
  expect(await key.signatures()).toBe(taps + 1);
  expect(results[1]).toMatchObject({ status: 'succeeded', output: 'Shipped with [REDACTED]' });
  expect(ship.calls().map(({ args }) => args)).toEqual([['production']]);
  expect(readFileSync(received, 'utf8')).toBe(CREDENTIAL);
  const audit = (await machine.bridgedeck('audit', 'export')).stdout;
  expect(audit).toContain('Shipped with [REDACTED]');
  for (const seen of [request, audit, await textOf(tab)]) expect(seen).not.toContain(CREDENTIAL);
});
