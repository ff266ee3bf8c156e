import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Job } from '../../shared/jobs/job.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';

type Place = Pick<Job, 'directory' | 'worktree'>;

const git = (directory: string, ...args: string[]) => promisify(execFile)('git', ['-C', directory, ...args]);

/** What no other job may edit while this one runs. */
export function territoryOf({ worktree, directory }: Place, worktrees: string): string {
  if (worktree) return join(worktrees, worktree);
  return existsSync(directory) ? realpathSync(directory) : directory;
}

async function repositoryOf(directory: string): Promise<string> {
  const { stdout } = await git(directory, 'rev-parse', '--git-common-dir');
  return realpathSync(resolve(realpathSync(directory), stdout.trim()));
}

/** Steps that only read start side by side, in one worktree. */
const making = new Map<string, Promise<void>>();

async function makeWorktree({ directory, worktree }: Place, root: string): Promise<void> {
  if (existsSync(root)) return;
  const branch = `bridgedeck/${worktree}`;
  // The person may have removed the worktree, and kept its branch.
  const isKept = (await git(directory, 'branch', '--list', branch)).stdout !== '';
  await git(directory, 'worktree', 'add', ...(isKept ? ['--force', root, branch] : ['-b', branch, root]));
}

/** Where a native job runs. Its worktree is made on first use, on a branch of the same name. */
export async function workingDirectory(job: Place, worktrees: string): Promise<string> {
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
    const ready = making.get(root) ?? makeWorktree(job, root).finally(() => making.delete(root));
    making.set(root, ready);
    await ready;
    if ((await repositoryOf(root)) !== (await repositoryOf(job.directory))) {
      throw new Error(`${root}, which this run's steps share, belongs to another repository than ${job.directory}.`);
    }
    return join(root, (await git(job.directory, 'rev-parse', '--show-prefix')).stdout.trim());
  } catch (error) {
    throw new Refusal(
      'WORKTREE_FAILED',
      `No worktree could be made: ${label(messageOf(error), 300)}`,
      'It needs a git repository with a commit.',
    );
  }
}
