import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { BIN, CHECKOUT, Machine } from './rig/machine.ts';
import { outputOf, type Running } from './rig/process.ts';
import { SIGNED_IN_LINK } from './rig/relay.ts';
import { until } from './rig/until.ts';

vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

/** A machine with npm and Node 20. Its npm reaches the registry and the cache as the real one does. */
const machine = new Machine();
const clone = join(machine.home, 'clone');
const succeed = async (argv: string[], cwd: string) => outputOf(await machine.run(argv, { cwd }));

beforeAll(async () => {
  const network = Object.entries(process.env).filter(([name]) => /^npm_config_registry$|_proxy$|CA_CERTS$/i.test(name));
  Object.assign(machine.env, Object.fromEntries(network), {
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
    npm_config_globalconfig: process.env.npm_config_globalconfig,
    npm_config_cache: process.env.npm_config_cache ?? join(homedir(), '.npm'),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  });
  machine.link('npm');
  machine.link('npx');
  machine.link(
    'node',
    (await succeed(['npx', '--yes', 'node@20.20.2', '-p', 'process.execPath'], machine.home)).trim(),
  );

  // A copy, because packing rebuilds dist/, which other tests are running from.
  const generated = ['node_modules', 'dist', '.git', '.cache'];
  cpSync(CHECKOUT, clone, { recursive: true, filter: (path) => !generated.includes(basename(path)) });
  await succeed(['git', 'init'], clone);
  await succeed(['git', 'add', '.'], clone);
  await succeed(['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy'], clone);
});

afterAll(() => machine[Symbol.asyncDispose]());

/** Returns the relay's address. */
async function expectToServe(relay: Running): Promise<string> {
  const { origin } = new URL((await relay.printed(SIGNED_IN_LINK, 240_000))[0]);
  expect((await fetch(`${origin}/healthz`)).status).toBe(200);
  const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(`${origin}/app/`)).text())?.[1];
  expect((await fetch(new URL(String(script), `${origin}/app/`))).headers.get('Content-Type')).toContain('javascript');
  return origin;
}

function gone(origin: string): Promise<boolean> {
  const refused = () =>
    fetch(`${origin}/healthz`).then(
      () => false,
      () => true,
    );
  return until(refused, { what: 'the relay to stop' });
}

async function installAndServe(folder: string, ...specifier: string[]): Promise<void> {
  const prefix = join(machine.home, folder);
  mkdirSync(prefix);
  await succeed(['npm', 'install', '--prefix', prefix, ...specifier], prefix);
  await using relay = await machine.start([join(prefix, 'node_modules/.bin/bridgedeck'), '--port', '0']);
  await expectToServe(relay);
  expect(relay.output()).toContain('Continuing on Node 24');
}

test('in a fresh clone, npm start installs, builds and serves until Ctrl+C', async () => {
  await using relay = await machine.start(['npm', 'start', '--', '--port', '0'], { cwd: clone, group: true });
  const origin = await expectToServe(relay);
  expect(origin).not.toContain(':4783');
  expect(existsSync(join(clone, 'tests/clis/node_modules'))).toBe(false);
  await relay.stop('SIGINT');
  await gone(origin);
  expect(await succeed(['git', 'status', '--porcelain'], clone)).toBe('');
});

test('the packed tarball installs and runs', async () => {
  const [{ filename }] = JSON.parse(await succeed(['npm', 'pack', '--json'], clone));
  await installAndServe('from-tarball', join(clone, filename));

  const withoutNpx = join(machine.root, 'only-node');
  mkdirSync(withoutNpx);
  symlinkSync(join(machine.bin, 'node'), join(withoutNpx, 'node'));
  const installed = join(machine.home, 'from-tarball/node_modules/.bin/bridgedeck');
  expect((await machine.run([installed, '--version'], { env: { PATH: withoutNpx } })).code).toBe(0);
});

test('a git URL installs and runs', async () => {
  await installAndServe('from-git', `git+${pathToFileURL(clone)}`);
});

describe('on a Node that is too old', () => {
  test('arguments, output and the exit code pass through', async () => {
    const { code, stdout, stderr } = await machine.run(['node', BIN, '--no-such-flag']);
    expect(stderr).toMatch(/needs Node 24 or later, and this is 20\..*--no-such-flag/s);
    expect({ code, stdout }).toEqual({ code: (await machine.bridgedeck('--no-such-flag')).code, stdout: '' });
    expect(code).not.toBe(0);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)('%s leaves no relay behind', async (signal) => {
    await using relay = await machine.start(['node', BIN, '--port', '0']);
    const origin = await expectToServe(relay);
    await relay.stop(signal);
    await gone(origin);
  });
});
