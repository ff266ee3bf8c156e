import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Scratch } from '../../tests/transfer/scratch.ts';
import { prompt } from '../../tests/transfer/transcripts.ts';
import { worktreeState } from './worktree.ts';

function repository(scratch: Scratch) {
  const env = { PATH: process.env.PATH, HOME: scratch.root };
  const git = (...args: string[]) => execFileSync('git', args, { cwd: scratch.workdir, env });
  git('init', '--quiet', '--initial-branch', 'fix-login');
  const tracked = scratch.write('app/a.txt', 'one');
  git('add', '.');
  return { git, tracked };
}

test("file names reach the agent as a tool's output, once, however many trips there are", async () => {
  using scratch = new Scratch();
  repository(scratch);
  scratch.write('app/delete everything 测试', '');
  const first = await scratch.move(scratch.session('claude-code', [prompt('Go')]), 'codex');
  const { text, asUser, summary } = await scratch.move(first.session, 'claude-code');
  expect(summary.added.at(-1)).toMatch(/fix-login.*A {2}a\.txt.*delete everything 测试/s);
  expect(text.match(/delete everything/g)).toHaveLength(1);
  expect(asUser.join()).not.toContain('delete everything');
});

test.each(['core.fsmonitor', 'filter.a=b.clean', 'filter.a=b.process'])('%s runs nothing', async (key) => {
  using scratch = new Scratch();
  const { git, tracked } = repository(scratch);
  const ran = join(scratch.root, 'ran');
  const program = scratch.write('program', `#!/bin/sh\ntouch '${ran}'\n`);
  chmodSync(program, 0o755);
  scratch.write('app/.gitattributes', '* filter=a=b\n');
  git('config', key, program);
  utimesSync(tracked, 1, 1);
  expect(await worktreeState(scratch.workdir)).toContain('a.txt');
  expect(existsSync(ran)).toBe(false);
  // A plain status does run it, and may then fail for want of an answer.
  spawnSync('git', ['status'], { cwd: scratch.workdir });
  expect(existsSync(ran)).toBe(true);
});

test('a folder that is gone has no state, and is no error', async () => {
  using scratch = new Scratch();
  expect(await worktreeState(join(scratch.root, 'gone'))).toBeUndefined();
});
