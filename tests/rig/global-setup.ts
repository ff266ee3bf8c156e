import { execFileSync } from 'node:child_process';
import which from 'which';
import { findBrowser } from '../../scripts/lib/find-browser.ts';
import { installSystemPackage } from '../../scripts/lib/system-package.ts';
import { ensureClis } from './clis.ts';
import { CHECKOUT } from './machine.ts';

/** Builds once and fetches what the tests need. What cannot be fetched fails the run, so that nothing is skipped. */
export async function setup(): Promise<void> {
  for (const program of ['tmux', 'curl', 'git', 'gh']) {
    if (!which.sync(program, { nothrow: true }) && !installSystemPackage(program)) {
      throw new Error(`The tests need ${program}. Install it with your system's package manager.`);
    }
  }
  ensureClis();
  process.env.CHROME_PATH = await findBrowser();
  // Vitest sets NODE_ENV to "test", which would give a development build.
  const env = { ...process.env, NODE_ENV: 'production' };
  execFileSync('npm', ['run', '--silent', 'build'], { cwd: CHECKOUT, env, stdio: 'inherit' });
}
