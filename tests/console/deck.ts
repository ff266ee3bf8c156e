import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer';
import { DAY } from '../../shared/time.ts';
import type { Machine } from '../rig/machine.ts';
import { postAsOwner } from '../rig/owner.ts';
import type { RelayClient } from '../rig/relay.ts';
import { Transcript } from './transcript.ts';

export const DECK_CONFIG = {
  actions: {
    deploy: {
      description: 'Ships the current build',
      argv: ['/bin/echo', 'Release 142 is live on {environment}'],
      parameters: { environment: { type: 'choice', values: ['staging', 'production'] } },
    },
    restart: { argv: ['/bin/echo', 'Restarted 4 workers'], tier: 1 },
  },
  costs: { caps: [{ name: 'All AI use', limit_usd: 150, counts: 'cost_usd' }] },
};

/** Calls a reporting tool for the project, and throws if it refuses. */
export async function report(relay: RelayClient, tool: string, input: object) {
  const answer = await relay.tool(`bridge_${tool}`, input);
  if (!answer.ok) throw new Error(`bridge_${tool} refused: ${answer.error?.message}`);
  return answer;
}

/** Each with its parent, how many source files it has, and its edges. One with no files is planned. */
const COMPONENTS: [name: string, parent: string, files: number, uses: Record<string, string>][] = [
  ['Database', 'Shop', 9, {}],
  ['Search', 'Shop', 0, { Database: 'indexes' }],
  ['API', 'Shop', 41, {}],
  ['Payments', 'API', 12, { 'Card processor': 'charges' }],
  ['Orders', 'API', 18, { Payments: 'asks to charge', Database: 'stores' }],
  ['Assistant', 'API', 7, { 'Model API': 'prompts', Search: 'looks up' }],
  ['Web app', 'Shop', 64, { Orders: 'places orders', Assistant: 'chats' }],
  ['Mobile app', 'Shop', 0, { Orders: 'places orders' }],
];

async function mapShop(relay: RelayClient, directory: string): Promise<void> {
  const save = (input: object) => report(relay, 'component', input);
  await save({ name: 'Shop', level: 'context', paths: ['src'] });
  for (const name of ['Card processor', 'Model API']) await save({ name, level: 'context', status: 'external' });
  for (const [name, parent, files, edges] of COMPONENTS) {
    const folder = `src/${name.toLowerCase().replace(' ', '-')}`;
    mkdirSync(join(directory, folder), { recursive: true });
    for (let file = 0; file < files; file++) {
      for (const ending of file % 3 ? ['ts'] : ['ts', 'test.ts'])
        writeFileSync(join(directory, folder, `${file}.${ending}`), '');
    }
    const uses = Object.entries(edges).map(([to, label]) => ({ to, label }));
    await save({ name, parent, level: parent === 'Shop' ? 'container' : 'component', paths: [folder], uses });
  }
  await report(relay, 'measure', {});
  const steps = [
    { from: 'Web app', to: 'Orders', text: 'The customer places an order' },
    { from: 'Orders', to: 'Payments', text: 'The total is handed over' },
    { from: 'Payments', to: 'Card processor', text: 'The card is charged' },
    { from: 'Orders', to: 'Database', text: 'The order is stored' },
  ];
  await save({ name: 'Checkout', steps });
}

const TASKS = [
  { title: 'Make refunds idempotent', priority: 'P0', status: 'doing', labels: ['area:payments'] },
  { title: 'Stop the assistant from quoting old prices', priority: 'P0', labels: ['area:ai'] },
  { title: 'Index the catalogue for search', priority: 'P1', status: 'blocked', labels: ['area:search'] },
  { title: 'Cache the system prompt', priority: 'P2', labels: ['area:ai'] },
  { title: 'Gift cards', status: 'idea' },
];

/** A made-up project with a map, a flow, tasks, a run and a decision that waits. */
export async function seedDeck(machine: Machine, relay: RelayClient): Promise<void> {
  const directory = join(machine.home, 'shop');
  mkdirSync(join(directory, 'src'), { recursive: true });
  await postAsOwner(machine, '/relay/api/deck/projects', { name: 'Shop', directory });
  await mapShop(relay, directory);
  for (const task of TASKS) await report(relay, 'task', task);
  await report(relay, 'report', {
    summary: 'Refunds take an idempotency key. Retries are untested.',
    outcome: 'partial',
  });
  await report(relay, 'ask', { question: 'Which search engine should we use?', options: ['Postgres', 'Meilisearch'] });
}

/** Four weeks of a plan's use in that project, and one answer by a model that has no price. */
export function seedUsage(machine: Machine): void {
  const transcript = new Transcript(machine, join(machine.home, 'shop'));
  for (let day = 27; day >= 0; day--) {
    transcript.age = day * DAY;
    transcript.prompt('Go on');
    for (let turn = 0; turn < 4 + ((day * 7) % 11); turn++) {
      transcript.answer(turn % 3 ? 'claude-opus-5-6' : 'claude-sonnet-5-6', 'Done.', 190_000);
    }
    if (day === 9) transcript.answer('house-model-1', 'Done.', 50_000);
  }
}

export async function say(page: Page, line: string): Promise<void> {
  await page.locator('[aria-label="Message"]').fill(line);
  await page.keyboard.press('Enter');
}

export function openChip(page: Page, name: string): Promise<void> {
  return page.locator(`.chips button::-p-text(${name})`).click();
}

export async function chooseFile(page: Page, machine: Machine, name: string, content: string | Buffer): Promise<void> {
  const path = join(machine.home, name);
  writeFileSync(path, content);
  await (await page.waitForSelector('input[type="file"]'))?.uploadFile(path);
}
