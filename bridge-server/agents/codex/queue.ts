import { once } from 'node:events';
import spawn from 'cross-spawn';
import { SECOND } from '../../../shared/time.ts';
import { findProgram } from '../../setup/self.ts';

/** The terminal that has the thread open takes the message up within seconds, on its own model and sandbox. */
export async function queueMessage(threadId: string, text: string, cwd: string): Promise<void> {
  const args = ['queue', `--thread=${threadId}`, `--message=${text}`];
  const child = spawn(findProgram('codex') ?? 'codex', args, { cwd, stdio: 'ignore', timeout: 20 * SECOND });
  const [code] = await once(child, 'exit');
  if (code !== 0) throw new Error(`Codex did not take a message for ${threadId}. Send the session one yourself`);
}
