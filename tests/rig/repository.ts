import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Machine } from './machine.ts';
import { outputOf } from './process.ts';

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Runs git in the machine's project. */
export async function git(machine: Machine, ...args: string[]): Promise<string> {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return outputOf(await machine.run(['git', ...identity, ...args])).trim();
}

/** Makes the repository if there is none, and gives the new HEAD. */
export async function commitAll(machine: Machine, folder = machine.project): Promise<string> {
  for (const args of [['init'], ['add', '--all'], ['commit', '--quiet', '--allow-empty', '--message', 'Change']]) {
    await git(machine, '-C', folder, ...args);
  }
  return git(machine, '-C', folder, 'rev-parse', 'HEAD');
}
