import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { workingDirectory } from './worktree.ts';

test("a run's worktree is made once, made again if it was removed, and never used for another repository", async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'worktree-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const git = (...args: string[]) => execFileSync('git', args, { cwd: scratch, env: { PATH: process.env.PATH } });
  for (const name of ['api', 'site']) {
    git('init', '-q', name);
    git('-C', name, '-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '--allow-empty', '-m', 'Start');
  }
  const stepIn = (name: string) => workingDirectory({ directory: join(scratch, name), worktree: 'run-1' }, scratch);

  const root = join(scratch, 'run-1');
  expect(await Promise.all([stepIn('api'), stepIn('api')])).toEqual([root, root]);
  await expect(stepIn('site')).rejects.toThrow('another repository');
  rmSync(root, { recursive: true });
  expect(existsSync(await stepIn('api'))).toBe(true);
});
