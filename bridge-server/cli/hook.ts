import { text } from 'node:stream/consumers';
import { SECOND } from '../../shared/time.ts';
import { connectToRelay } from './client.ts';
import type { Common } from './output.ts';

/** What an agent's hook runs where curl cannot reach the socket. The hook's command line silences any error. */
export async function hook({ paths }: Common, source: string, held = false): Promise<void> {
  const payload = await text(process.stdin);
  const { open } = connectToRelay(paths);
  const soon = AbortSignal.timeout(2 * SECOND);
  if (held) await text(await open('GET', '/healthz', undefined, soon));
  const response = await open('POST', `/hooks/${source}`, payload, held ? undefined : soon);
  const reply = await text(response);
  if (response.statusCode === 200) process.stdout.write(reply);
}
