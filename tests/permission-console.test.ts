import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { signIn, test } from './console/fixture.ts';
import { approveShown, press, shows, textOf, visitSession } from './console/page.ts';
import { inOrder, startAnthropicMock } from './rig/anthropic/mock.ts';
import { callTool, say } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { wasMade } from './rig/permissions.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

test('a prompt shows on its session as text, a click alone allows nothing, and Deny needs no proof', async ({
  machine,
  tab,
}) => {
  const file_path = join(machine.project, 'page.html');
  const content = '<main>\n<h1>New</h1>\n</main>\n';
  writeFileSync(file_path, content.replace('New', 'Old'));
  const script = inOrder(
    callTool('Read', { file_path }),
    callTool('Write', { file_path, content }),
    callTool('Bash', { command: 'touch published', description: 'Publish the page' }),
    say('Not published.'),
  );
  const claude = installClaudeCode(machine, machine.own(await startAnthropicMock(script)));
  const webhook = machine.own(await startWebhookReceiver());
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine, ['--no-desktop-notify', '--notify', webhook.url]);
  await signIn(tab, relay);
  const tui = await claude.open(await startTmux(machine), ['--permission-mode', 'default']);
  await tui.ask('Rename the page');

  await shows(tab, '+<h1>New</h1>', '.urgent .permission ins');
  expect((await textOf(tab, '.permission del')).trim()).toBe('-<h1>Old</h1>');
  await shows(tab, '1 thing needs you');
  await until(() => webhook.deliveries.length);
  await press(tab, 'Allow');
  await shows(tab, 'Confirm in the terminal');
  expect(readFileSync(file_path, 'utf8')).toContain('Old');
  expect(webhook.deliveries.map(({ body }) => body)).toEqual([expect.stringContaining('is waiting for you')]);
  await approveShown(tab, machine, '.permission');

  await visitSession(tab, (await relay.sessions())[0].key);
  await shows(tab, 'touch published', '.session-columns .permission pre');
  await press(tab, 'Deny');
  await tui.shows('Not published.');
  await expect.poll(() => textOf(tab, '.permission')).toBe('');
  expect([readFileSync(file_path, 'utf8'), wasMade(machine, 'published')]).toEqual([content, false]);
});
