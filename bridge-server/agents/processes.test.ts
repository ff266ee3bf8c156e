import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from './processes.ts';

test.runIf(process.platform === 'linux')('a process that has exited but was not reaped is not running', async () => {
  // The child ends only once its parent has become `sleep`, which never waits for it.
  const child = 'until [ "$(cat /proc/$$/comm)" = sleep ]; do sleep 0.01; done';
  const parent = spawn('sh', ['-c', `${child} & echo $!; exec sleep 60`]);
  onTestFinished(() => void parent.kill());
  const pid = Number(String(await once(parent.stdout, 'data')));
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
  expect(process.kill(pid, 0)).toBe(true);
  expect(isRunning(process.pid)).toBe(true);
});
