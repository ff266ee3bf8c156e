import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { label } from '../../../shared/text.ts';
import { SECOND } from '../../../shared/time.ts';
import { findProgram } from '../../setup/self.ts';

const LONGEST_CHAIN = 8;

async function handoffCommand(args: string[]): Promise<string> {
  const program = findProgram('airlock');
  if (!program) throw new Error("airlock is not on the relay's PATH. Add it, restart the relay and propose again.");
  const child = spawn(program, ['handoff', ...args], { stdio: ['ignore', 'pipe', 'pipe'], timeout: 20 * SECOND });
  const [[code], output, errors] = await Promise.all([
    once(child, 'close'),
    child.stdout ? text(child.stdout) : '',
    child.stderr ? text(child.stderr) : '',
  ]);
  if (code !== 0) throw new Error(`"airlock handoff ${args.join(' ')}" failed: ${label(errors || output, 300)}`);
  return stripVTControlCharacters(output);
}

/** Rows are like `fable  ->  sol  ->  opus   [yours]` and `sol  ->  (never hands off)   [yours]`. */
function peersIn(tree: string, route: string): string[] {
  if (!tree.includes('Handoff tree')) {
    throw new Error('"airlock handoff show" printed no handoff tree, so the chain was left as it is.');
  }
  const rows = tree.split('\n').map((line) => line.split('->').map((cell) => cell.trim().split(/\s/)[0] ?? ''));
  const [, ...peers] = rows.find((cells) => cells.length > 1 && cells[0] === route) ?? [];
  return peers.filter((peer) => /^\w/.test(peer));
}

/** Makes `target` the first failover of `from`, ahead of those that it has. Repeating it changes nothing. */
export async function putFirst(from: string, target: string, profile: string | undefined): Promise<void> {
  const scope = profile ? ['--profile', profile] : [];
  const peers = peersIn(await handoffCommand(['show', ...scope]), from);
  await handoffCommand(['set', from, ...[...new Set([target, ...peers])].slice(0, LONGEST_CHAIN), ...scope]);
}
