import { shows } from '../../tests/console/page.ts';
import { launchWithExtension } from '../../tests/extension/rig.ts';
import type { Machine } from '../../tests/rig/machine.ts';
import type { Relay } from '../../tests/rig/relay.ts';
import type { Capture } from './capture.ts';

/** Shows the extension's popup, in a tab, before and after it is paired. A proposal must be waiting. */
export async function capturePopup(machine: Machine, relay: Relay, capture: Capture): Promise<void> {
  await using extension = await launchWithExtension();
  const unpaired = await extension.openInbox();
  await unpaired.waitForSelector('#port');
  await capture(unpaired, 'popup-pairing');
  await unpaired.close();

  await extension.pair(machine, relay);
  const inbox = await extension.openInbox();
  await shows(inbox, 'Tier 1');
  await inbox.waitForSelector('.decision [aria-disabled="false"]');
  await capture(inbox, 'popup');
}
