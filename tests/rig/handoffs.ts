import type { HandoffView } from '../../shared/handoffs/handoff.ts';
import { BRIDGEDECK } from './machine.ts';
import type { RelayClient } from './relay.ts';
import type { Tmux } from './tmux.ts';
import { until } from './until.ts';

/** Waits for the first pending action of a kind. */
export const draftOf = (relay: RelayClient, kind = 'handoff') =>
  until(async () => (await relay.overview()).actions.find((action) => action.kind === kind));

export const statusOf = async (relay: RelayClient, handoff_id: string) =>
  (await relay.tool<{ handoff: HandoffView }>('get_handoff', { handoff_id })).handoff.status;

/** Answers `bridgedeck approve` with a yes. */
export async function approve(tmux: Tmux, id: string): Promise<void> {
  const window = await tmux.open([...BRIDGEDECK, 'approve', id]);
  await window.shows('[y/N]');
  await window.press('y', 'Enter');
  await window.shows('Approved');
}
