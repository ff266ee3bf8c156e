import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';
import manifest from '../../package.json' with { type: 'json' };
import { defaultHome, type Paths } from './paths.ts';
import { shellLine } from './shell.ts';

export const VERSION = manifest.version;

/** This file is two folders deep both as source and in the bundle. */
export const PACKAGE_ROOT = join(import.meta.dirname, '..', '..');

export const EXTENSION_FOLDER = join(PACKAGE_ROOT, 'dist', 'extension');

const BIN = join(PACKAGE_ROOT, 'bin', 'bridgedeck.js');

export function findProgram(name: string, path?: string): string | null {
  return which.sync(name, { nothrow: true, path });
}

/** Runs `bridgedeck` on this state directory from any environment. */
export function selfArgv({ home }: Paths): string[] {
  return [process.execPath, BIN, '--home', home];
}

/** The shortest way for the person to run `bridgedeck` in another terminal. */
export function selfCommand({ home }: Paths): string {
  // npm and npx put folders on PATH that the person's own shell lacks.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const find = (name: string) => which.sync(name, { nothrow: true, path: folders.join(delimiter) });
  const installed = find('bridgedeck');
  const onWindows = process.platform === 'win32';
  let argv = [process.execPath, BIN];
  if (installed && (onWindows || realpathSync(installed) === BIN)) argv = ['bridgedeck'];
  return shellLine(home === defaultHome() ? argv : [...argv, '--home', home]);
}
