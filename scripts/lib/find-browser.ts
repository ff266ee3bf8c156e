import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import puppeteer from 'puppeteer';
import which from 'which';
import { MINUTE } from '../../shared/time.ts';
import { installSystemPackage } from './system-package.ts';

/** Earlier versions have no `document.modelContext`, or take a tool's input as a string. */
const OLDEST_VERSION = 152;

const USUAL_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

function hasWebMcp(path: string): boolean {
  const { stdout } = spawnSync(path, ['--version'], { encoding: 'utf8' });
  return Number(stdout?.match(/(\d+)\.\d+\.\d+/)?.[1]) >= OLDEST_VERSION;
}

async function installed(): Promise<string | undefined> {
  return [...USUAL_NAMES, await puppeteer.executablePath()]
    .flatMap((name) => which.sync(name, { nothrow: true }) ?? [])
    .find(hasWebMcp);
}

function download(): Promise<string | undefined> {
  console.error(`Found no Chrome ${OLDEST_VERSION} or later. Downloading one.`);
  // The ordinary install skips this script, as only tests need a browser.
  const script = join(import.meta.dirname, '../../node_modules/puppeteer/install.mjs');
  const env = {
    ...process.env,
    PUPPETEER_SKIP_DOWNLOAD: 'false',
    PUPPETEER_CHROME_HEADLESS_SHELL_SKIP_DOWNLOAD: 'true',
  };
  spawnSync(process.execPath, [script], { env, stdio: 'ignore', timeout: 5 * MINUTE });
  return installed();
}

/** The path of a Chrome or Chromium that has WebMCP, fetched if the machine has none. */
export async function findBrowser(): Promise<string> {
  const path =
    process.env.CHROME_PATH ||
    (await installed()) ||
    (await download()) ||
    (installSystemPackage('chromium') && (await installed()));
  if (path) return path;
  throw new Error(
    `No browser could be found or fetched. Install Chrome ${OLDEST_VERSION} or later, or set CHROME_PATH.`,
  );
}
