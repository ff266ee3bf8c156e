import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'puppeteer';
import { openTab } from '../../tests/console/jobs.ts';
import { shows, visit } from '../../tests/console/page.ts';
import { inOrder, startAnthropicMock } from '../../tests/rig/anthropic/mock.ts';
import { callTool, say } from '../../tests/rig/anthropic/replies.ts';
import { installClaudeCode } from '../../tests/rig/claude-code.ts';
import { runJob } from '../../tests/rig/jobs.ts';
import { Machine } from '../../tests/rig/machine.ts';
import { startRelay } from '../../tests/rig/relay.ts';
import { startTmux } from '../../tests/rig/tmux.ts';
import type { Capture } from './capture.ts';

const RETRIES = 'export const retries = 3;';

/** Walks through a real job's tools and a real permission prompt, on a relay whose account is not at its limit. */
export async function captureClaudeCode(page: Page, capture: Capture): Promise<void> {
  await using machine = new Machine();
  const file_path = join(machine.project, 'client.ts');
  writeFileSync(file_path, `import './polyfill.ts';\n\n${RETRIES}\n`);
  const script = inOrder(
    callTool('Bash', { command: 'cat client.ts' }),
    callTool('Read', { file_path }),
    callTool('Edit', { file_path, old_string: RETRIES, new_string: RETRIES.replace('3', '5') }),
    say('The client now retries five times.'),
    callTool('Read', { file_path }),
    callTool('Write', { file_path, content: `${RETRIES}\n` }),
  );
  const claude = installClaudeCode(machine, machine.own(await startAnthropicMock(script)), 'subscription');
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  await page.goto(relay.link);
  await shows(page, 'Live', '.top-bar');

  await visit(page, `#/jobs?id=${await runJob(machine, 'Raise the retries to five')}`);
  await shows(page, 'Succeeded', '.job-head');
  await openTab(page, 'Activity');
  await page.locator('.tool-entry summary').click();
  await shows(page, RETRIES, '.tool-entry');
  await capture(page, 'job-activity');
  await openTab(page, 'Files');
  await page.locator('.file .tool-entry:last-child summary').click();
  await page.waitForSelector('[aria-label="Reported patch"] .hljs-keyword');
  await capture(page, 'job-files');

  const tui = await claude.open(await startTmux(machine), ['--permission-mode', 'default']);
  await tui.ask('Go back to three retries');
  await visit(page, '#/');
  await shows(page, RETRIES, '.permission ins');
  await capture(page, 'permission');
}
