import type { Page } from 'puppeteer';
import { confirmPasskey, namePasskey, plugIn } from '../../tests/console/authenticator.ts';
import { press, shows, visitSession } from '../../tests/console/page.ts';
import type { Machine } from '../../tests/rig/machine.ts';
import type { Relay } from '../../tests/rig/relay.ts';
import type { Capture } from './capture.ts';

/** Walks through passkeys and the emergency stop. It leaves the relay paused. */
export async function captureAccess(page: Page, machine: Machine, relay: Relay, capture: Capture): Promise<void> {
  await plugIn(page);
  await namePasskey(page, 'Work laptop');
  await shows(page, 'if it shows this code');
  await capture(page, 'enrol');
  await confirmPasskey(page, machine, relay, 'Work laptop');
  await capture(page, 'access');

  const models = ['gpt-5.6-sol', { id: 'gpt-5.6-pro', billing: 'metered' }];
  await relay.ingest({
    state: { session_id: 'billing-2', cwd: '/home/dev/billing', model: 'gpt-5.6-sol', billing: 'flat', models },
  });
  const proposal = { session_id: 'billing-2', target: 'gpt-5.6-pro', reason: 'The release is due today.' };
  await relay.tool('prepare_handoff', { ...proposal, allow_metered: true });
  await visitSession(page, 'claim:billing-2');
  await press(page, 'Approve and resume');
  await shows(page, 'Use passkey', 'dialog');
  await capture(page, 'passkey');
  await press(page, 'Cancel');

  await page.locator('.rail a[href="#/access"]').click();
  await press(page, 'Revoke everything');
  await capture(page, 'revoke');
  await press(page, 'Revoke and pause');
  await shows(page, 'Sign in with a passkey');
  await capture(page, 'gate-revoked');
  await press(page, 'Sign in with a passkey');
  await press(page, 'Lift the pause');
  await shows(page, 'Approve', '.request');
  await capture(page, 'paused');
}
