import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import writeFileAtomic from 'write-file-atomic';
import type { Machine } from './machine.ts';

/**
 * Gives the Node programs that start later on the machine a clock of their own, and gives the function that sets it
 * so many ms from the true time. Timers are not moved, as a real jump does not move them.
 */
export function installClock(machine: Machine): (offset: number) => void {
  const [setting, preload] = [join(machine.root, 'clock'), join(machine.root, 'clock.mjs')];
  const set = (offset: number) => writeFileAtomic.sync(setting, String(offset), { fsync: false });
  set(0);
  writeFileSync(
    preload,
    `import { readFileSync } from 'node:fs';
    const { now } = Date;
    Date.now = () => now() + Number(readFileSync(${JSON.stringify(setting)}, 'utf8'));`,
  );
  machine.env.NODE_OPTIONS = `--import=${pathToFileURL(preload)}`;
  return set;
}
