import { existsSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { Machine } from '../../tests/rig/machine.ts';
import { loginService } from './login-service.ts';

const settings = (home: string) => ({
  argv: [process.execPath, '--home', home],
  env: { PATH: '/a b/$HOME/50%/R&D/"x"\\<y>' },
  home,
  directory: '/',
  flags: { desktopNotify: true },
});

function serviceOn(machine: Machine, platform: NodeJS.Platform, script = '') {
  for (const name of ['XDG_CONFIG_HOME', 'XDG_STATE_HOME']) vi.stubEnv(name, machine.home);
  vi.stubEnv('HOME', machine.home);
  vi.stubEnv('PATH', machine.bin);
  const service = loginService(platform);
  const program = machine.fake(service.manager.program, script);
  return { ...service, verbs: () => program.calls().map(({ args }) => args.find((arg) => arg !== '--user')) };
}

test('systemd expands nothing in a path or a variable', async () => {
  await using machine = new Machine();
  const { manager } = serviceOn(machine, 'linux');
  const unit = manager.definition(settings('/a "b"/$x/%h\nExecStop=y')).toString();
  expect(unit).toContain(String.raw`"--home" "/a \"b\"/$$x/%%h\nExecStop=y"`);
  expect(unit).toContain(String.raw`Environment="PATH=/a b/$HOME/50%%/R&D/\"x\"\\<y>"`);
});

test('launchd gets markup as text, and restarts only after a fault', async () => {
  await using machine = new Machine();
  const { install, uninstall, manager, verbs } = serviceOn(machine, 'darwin');
  install(settings('/state'));
  const list = readFileSync(manager.file, 'utf8');
  expect(list).toContain('<key>PATH</key><string>/a b/$HOME/50%/R&#38;D/&#34;x&#34;\\&#60;y&#62;</string>');
  expect(list).toContain('<key>SuccessfulExit</key><false/>');
  expect([uninstall(), uninstall(), existsSync(manager.file)]).toEqual([true, false, false]);
  expect(verbs()).toEqual(['enable', 'bootstrap', 'kickstart', 'bootout']);
});

test('Task Scheduler gets UTF-16 and whole arguments, and no path that it would expand', async () => {
  await using machine = new Machine();
  const { install, uninstall, manager, verbs } = serviceOn(machine, 'win32');
  install(settings('C:\\R&D é\\'));
  expect(readFileSync(manager.file, 'utf16le')).toMatch(/^\ufeff<\?xml.*&#34;C:\\R&#38;D é\\\\&#34;<\/Arguments>/s);
  expect(() => install(settings('C:\\%TEMP%'))).toThrow('cannot take the path');
  uninstall();
  expect(verbs()).toEqual(['/Create', '/Run', '/End', '/Delete']);
});

test('an install that the manager refuses leaves nothing behind', async () => {
  await using machine = new Machine();
  const service = serviceOn(machine, 'linux', "console.error('Failed to connect to bus'); process.exit(1)");
  expect(() => service.install(settings('/state'))).toThrow('Failed to connect to bus');
  expect([service.manager.file, service.settingsFile].filter(existsSync)).toEqual([]);
});

test('a replacement that the manager refuses puts the earlier service back', async () => {
  await using machine = new Machine();
  serviceOn(machine, 'linux').install(settings('/earlier'));
  const service = serviceOn(machine, 'linux', 'process.exit(1)');
  expect(() => service.install(settings('/later'))).toThrow('failed');
  expect(service.installed()?.home).toBe('/earlier');
  expect(readFileSync(service.manager.file, 'utf8')).toContain('/earlier');
  expect(service.verbs()).toContain('start');
});
