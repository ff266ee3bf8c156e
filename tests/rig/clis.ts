import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE = join(import.meta.dirname, '../clis');
const LOCKFILE = join(PACKAGE, 'package-lock.json');

/** Copied last, so that an install cut short is done again. */
const INSTALLED = join(PACKAGE, 'node_modules/.installed-lock.json');

export const CLAUDE = join(PACKAGE, 'node_modules/.bin/claude');
export const CODEX = join(PACKAGE, 'node_modules/.bin/codex');

/** Installs the pinned agent CLIs unless they are in place. */
export function ensureClis(): void {
  if (existsSync(INSTALLED) && readFileSync(INSTALLED).equals(readFileSync(LOCKFILE))) return;
  console.error('Installing the agent CLIs that the tests drive.');
  execFileSync('npm', ['ci', '--prefix', PACKAGE, '--no-audit', '--no-fund'], { stdio: ['ignore', 2, 2] });
  copyFileSync(LOCKFILE, INSTALLED);
}
