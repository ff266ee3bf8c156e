import type { Overview } from '../../shared/api.ts';
import type { Client } from './client.ts';
import { warn } from './output.ts';

/** A pause outlasts restarts, and nothing else in a terminal would say why no work starts. */
export const pauseNotice = ({ paused, command }: Overview) =>
  paused ? `The relay is paused, and starts nothing. To lift that: ${command} unpause` : null;

export async function warnIfPaused(client: Client): Promise<void> {
  const notice = pauseNotice(await client.get<Overview>('overview'));
  if (notice) warn(notice);
}
