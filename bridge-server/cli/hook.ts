import { text } from 'node:stream/consumers';
import { SECOND } from '../../shared/time.ts';
import { connectToRelay } from './client.ts';
import type { Common } from './output.ts';

/** What an agent's hook runs where curl cannot reach the socket. The hook's command line silences any error. */
export async function hook({ paths }: Common, source: string): Promise<void> {
  const payload = await text(process.stdin);
  const response = await connectToRelay(paths).open(
    'POST',
    `/hooks/${source}`,
    payload,
    AbortSignal.timeout(2 * SECOND),
  );
  const reply = await text(response);
  if (response.statusCode === 200) process.stdout.write(reply);
}
