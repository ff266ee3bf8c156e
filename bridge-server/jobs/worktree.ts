import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Job } from '../../shared/jobs/job.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';

const git = (directory: string, ...args: string[]) => promisify(execFile)('git', ['-C', directory, ...args]);

/** What no other job may edit while this one runs. */
export function territoryOf({ worktree, directory }: Job, worktrees: string): string {
  if (worktree) return join(worktrees, worktree);
  return existsSync(directory) ? realpathSync(directory) : directory;
}

/** Where a native job runs. Its worktree is made on first use, on a branch of the same name. */
export async function workingDirectory(job: Job, worktrees: string): Promise<string> {
  if (!existsSync(job.directory)) {
    throw new Refusal(
      'DIRECTORY_MISSING',
      `The directory ${job.directory} does not exist.`,
      'Create it, or correct the profile.',
    );
  }
  const root = territoryOf(job, worktrees);
  if (!job.worktree) return root;
  try {
    if (!existsSync(root)) await git(job.directory, 'worktree', 'add', '-b', `bridgedeck/${job.worktree}`, root);
    return join(root, (await git(job.directory, 'rev-parse', '--show-prefix')).stdout.trim());
  } catch (error) {
    throw new Refusal(
      'WORKTREE_FAILED',
      `No worktree could be made: ${label(messageOf(error), 300)}`,
      'It needs a git repository with a commit.',
    );
  }
}
