import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { HOUR } from '../shared/time.ts';
import { signIn, test } from './console/fixture.ts';
import { approveCard, openTab } from './console/jobs.ts';
import { press, shows, textOf, visit } from './console/page.ts';
import { inOrder, startAnthropicMock } from './rig/anthropic/mock.ts';
import { callTool, say, subscriptionLimit } from './rig/anthropic/replies.ts';
import { installClaudeCode } from './rig/claude-code.ts';
import { startRelay } from './rig/relay.ts';

const BEFORE = 'export const retries = 3;';
const AFTER = 'export const retries = 5; // <b>was</b> 3';

test('a real Claude Code job shows its answer as it comes, its commands, its patch and its limit', async ({
  tab,
  machine,
}) => {
  const file_path = join(machine.project, 'client.ts');
  writeFileSync(file_path, `${"import './polyfill.ts';\n".repeat(39)}${BEFORE}\n`);
  writeFileSync(join(machine.project, 'build.log'), Array.from({ length: 2001 }, (_, line) => line).join(' '));
  const held = Promise.withResolvers<void>();
  await using api = await startAnthropicMock(
    inOrder(
      callTool('Bash', { command: 'cat build.log' }),
      callTool('Read', { file_path }),
      callTool('Edit', { file_path, old_string: BEFORE, new_string: AFTER }),
      { ...say('The client now retries five times.'), held: held.promise },
      subscriptionLimit(new Date(Date.now() + 2.5 * HOUR)),
    ),
  );
  installClaudeCode(machine, api, 'subscription');
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await tab.setViewport({ width: 1440, height: 900 });
  await signIn(tab, relay);

  await visit(tab, '#/setup');
  await press(tab, 'Continue to login');
  expect(await shows(tab, 'Signed in')).toContain('claude auth login');
  await press(tab, 'Continue to profile');
  await press(tab, 'Start a job');
  await tab.locator('dialog textarea').fill('Raise the retries to five');
  await press(tab, 'Continue');
  await press(tab, 'Continue');
  expect(await shows(tab, machine.project, 'dialog')).toContain('flat rate');
  await press(tab, 'Queue job');
  await approveCard(tab, machine, relay, 'Start a native coding job');

  expect(await shows(tab, 'retries five times', '.message:last-child')).toContain('Working');
  held.resolve();
  await shows(tab, 'Succeeded', '.job-head');

  await openTab(tab, 'Activity');
  await tab.locator('.tool-entry summary').click();
  expect(await shows(tab, 'shortened', '.tool-entry')).not.toContain('1999');
  await tab.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void Reflect.set(window, 'copied', text);
  });
  await press(tab, 'Copy output');
  expect(await tab.evaluate('copied')).toContain('1999 2000');

  await openTab(tab, 'Files');
  await tab.locator('.file .tool-entry:last-child summary').click();
  await shows(tab, 'const', '[aria-label="Reported patch"] .hljs-keyword');
  expect(await textOf(tab, '[aria-label="After"] tr')).toBe(`1\t${AFTER}`);
  expect(await textOf(tab, '[data-kind="removed"]')).toBe(`40\t\t−\t${BEFORE}`);
  expect(await textOf(tab, '[data-kind="added"]')).toBe(`\t40\t+\t${AFTER}`);

  await openTab(tab, 'Conversation');
  await tab.locator('[aria-label="Follow-up"]').fill('Now add a test');
  await press(tab, 'Send follow-up');
  await approveCard(tab, machine, relay, 'Follow up on');
  await shows(tab, 'It resumes by itself in 2h', '.job .notice');
  await shows(tab, 'Continues session', '.attempt');
  await tab.locator('.attempt a').click();
  await tab.locator('::-p-text(Open its job)').click();
  await shows(tab, 'Parked', '.job-head');
});

test('a completion shows its history, its function call and its usage, and a wrong answer fails the image check', async ({
  tab,
  machine,
}) => {
  await using api = await startAnthropicMock(({ tools: [tool] }) =>
    tool ? callTool(tool.name, { city: 'Oslo' }) : say('I see no picture.'),
  );
  installClaudeCode(machine, api, 'subscription');
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await signIn(tab, relay);
  const parameters = { type: 'object', properties: { city: { type: 'string' } } };
  const answer = await relay.post('/v1/chat/completions', {
    model: 'bridge/default',
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Is it raining in Oslo?' },
    ],
    tools: [{ type: 'function', function: { name: 'get_weather', parameters } }],
  });
  expect(answer).toMatchObject({ status: 200 });
  await visit(tab, '#/jobs');
  await tab.locator('.queue a').click();
  const shown = await shows(tab, 'Call of get_weather', '.job');
  expect(shown).toMatch(/System\s+Be brief\..*"city":\s?"Oslo".*Output tokens\s+[1-9].*Attempt 1/s);
  expect(shown).not.toContain('Send follow-up');

  await visit(tab, '#/setup');
  await press(tab, 'Continue to login');
  await press(tab, 'Continue to profile');
  await press(tab, 'Check image input');
  await approveCard(tab, machine, relay, 'Check image input');
  await shows(tab, 'Failed', '.image-check');
  await tab.click('.image-check a');
  expect(await shows(tab, 'I see no picture.', '.job')).toContain('image/png');
});
