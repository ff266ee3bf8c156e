import type { Page } from 'puppeteer';
import type { Machine } from '../rig/machine.ts';
import { approveAsOwner } from '../rig/owner.ts';
import type { RelayClient } from '../rig/relay.ts';
import { until } from '../rig/until.ts';
import { press, shows, visit } from './page.ts';

export type Authenticator = Awaited<ReturnType<typeof plugIn>>;

/** Gives the tab one of Chromium's virtual security keys, which answers every prompt at once. */
export async function plugIn(page: Page) {
  const session = await page.createCDPSession();
  await session.send('WebAuthn.enable');
  const { authenticatorId } = await session.send('WebAuthn.addVirtualAuthenticator', {
    options: { protocol: 'ctap2', transport: 'usb', hasUserVerification: true, isUserVerified: true },
  });
  return {
    /** With several plugged in, the one that is touched answers. */
    setTouched: (enabled: boolean) =>
      session.send('WebAuthn.setAutomaticPresenceSimulation', { authenticatorId, enabled }),
    /** Its answers are still signed, but no longer say that it verified the user. */
    skipVerification: () => session.send('WebAuthn.setResponseOverrideBits', { authenticatorId, isBadUV: true }),
    async signatures(): Promise<number> {
      const { credentials } = await session.send('WebAuthn.getCredentials', { authenticatorId });
      return credentials.reduce((sum, { signCount }) => sum + signCount, 0);
    },
  };
}

export async function namePasskey(page: Page, name: string): Promise<void> {
  await visit(page, '#/access');
  await page.locator('#passkey-name').fill(name);
  await press(page, 'Add passkey');
}

export function actionOfKind(relay: RelayClient, wanted: string) {
  return until(async () => (await relay.overview()).actions.find(({ kind }) => kind === wanted));
}

export async function confirmPasskey(page: Page, machine: Machine, relay: RelayClient, name: string): Promise<void> {
  await approveAsOwner(machine, await actionOfKind(relay, 'enrol'));
  await shows(page, name, '.approver');
}

/** Adds the first passkey, named Laptop. */
export async function enrol(page: Page, machine: Machine, relay: RelayClient): Promise<Authenticator> {
  const authenticator = await plugIn(page);
  await namePasskey(page, 'Laptop');
  await confirmPasskey(page, machine, relay, 'Laptop');
  return authenticator;
}
