import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Page } from 'puppeteer';
import { expect } from 'vitest';
import { CONTRACT } from '../shared/smoke/contract.ts';
import { blockClaim, test } from './console/fixture.ts';
import { press, shows } from './console/page.ts';
import { hostDemo } from './demo/site.ts';
import { BRIDGEDECK, CHECKOUT, type Machine } from './rig/machine.ts';
import { startTmux } from './rig/tmux.ts';

/** chrome-devtools-mcp, attached to the page's browser, with nothing that would call home. */
async function attachClient(machine: Machine, page: Page) {
  const client = new Client({ name: 'test', version: '0' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [
      join(CHECKOUT, 'node_modules/.bin/chrome-devtools-mcp'),
      ...['--wsEndpoint', page.browser().wsEndpoint(), '--categoryExperimentalWebmcp'],
      ...['--no-usage-statistics', '--no-performance-crux'],
    ],
    cwd: machine.project,
    env: {
      ...machine.env,
      CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
      CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
      CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY: '1',
    },
    stderr: 'ignore',
  });
  machine.own({ [Symbol.asyncDispose]: () => client.close() });
  await client.connect(transport);

  async function ask(name: string, input: object = {}): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: { ...input } });
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
    if (isError) throw new Error(text);
    return text;
  }
  const listed = (await ask('list_pages')).split('\n').find((line) => line.includes(new URL(page.url()).host));
  const pageId = Number.parseInt(listed ?? '', 10);

  return {
    list: async () => [...(await ask('list_webmcp_tools', { pageId })).matchAll(/^name="(\w+)"/gm)].map(([, n]) => n),
    async call(toolName: string, input: object = {}) {
      const text = await ask('execute_webmcp_tool', { pageId, toolName, input: JSON.stringify(input) });
      const { status, output } = JSON.parse(/^\{.*^\}/ms.exec(text)?.[0] ?? text);
      expect(status).toBe('Completed');
      return output;
    },
  };
}

async function driveAllSeven(machine: Machine, page: Page, target: string, approve: (id: string) => Promise<void>) {
  const { list, call } = await attachClient(machine, page);
  await expect.poll(async () => (await list()).sort()).toEqual(Object.keys(CONTRACT).sort());

  expect(await call('get_session')).toMatchObject({ session: { status: 'blocked' } });
  expect(await call('get_events', { kinds: ['failure'] })).toMatchObject({ total: 1 });
  expect((await call('get_routes')).routes).toContainEqual(expect.objectContaining({ id: target, status: 'ready' }));
  const handoff_id = (await call('prepare_handoff', { target, reason: 'It is ready' })).handoff.id;
  expect(await call('execute_handoff', { handoff_id, approval_token: '' })).toMatchObject({
    error: { code: 'APPROVAL_REQUIRED' },
  });

  const [{ approval_token }] = await Promise.all([
    call('get_handoff', { handoff_id, wait_seconds: 50 }),
    approve(handoff_id),
  ]);

  expect(await call('execute_handoff', { handoff_id, approval_token })).toMatchObject({
    handoff: { status: 'executed', target },
  });
  expect((await call('get_replay')).replay.at(-1)).toMatchObject({ action: 'executed', actor: 'browser agent' });
}

test('chrome-devtools-mcp lists and drives the seven tools on a live relay', async ({ machine, relay, page }) => {
  await blockClaim(relay, 'stuck');
  await driveAllSeven(machine, page, 'small', async (id) => {
    const terminal = await (await startTmux(machine)).open([...BRIDGEDECK, 'approve', id]);
    await terminal.shows('[y/N]');
    await terminal.press('y', 'Enter');
  });
});

test('and on the demo, where the page is given nothing but registerTool', async ({ machine, tab }) => {
  await using site = await hostDemo();
  await tab.evaluateOnNewDocument(() => {
    const native = document.modelContext;
    Object.defineProperty(document, 'modelContext', { value: { registerTool: native?.registerTool.bind(native) } });
  });
  await tab.goto(site.url);
  await shows(tab, '7 tools', '.top-bar');
  await driveAllSeven(machine, tab, 'claude-sonnet-5-6', () => press(tab, 'Yes'));
});
