import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openTerminal, terminalName } from '../bridge-server/handoffs/terminal.ts';
import { Machine } from './rig/machine.ts';
import { startTmux } from './rig/tmux.ts';

function enter(machine: Machine, env: Record<string, string> = {}): void {
  const none = {
    TMUX: undefined,
    TMUX_PANE: undefined,
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
    TERMINAL: undefined,
  };
  for (const [name, value] of Object.entries({ ...none, ...machine.env, ...env })) vi.stubEnv(name, value);
}

test('in tmux, a directory, title and arguments full of shell characters stay data', async () => {
  await using machine = new Machine();
  const tmux = await startTmux(machine);
  enter(machine, tmux.env);
  const agent = machine.fake('agent');
  const cwd = join(machine.home, `it's "$(touch ran)" #(touch ran) #{pid} ##[x] \\;`);
  const args = [cwd, ';', 'kill-server', 'end;', ''];
  mkdirSync(cwd);

  expect(await openTerminal({ argv: [agent.path, ...args], cwd, title: '-#(touch ran) #{pid};' })).toBe('tmux');

  await expect.poll(agent.calls).toEqual([{ args, cwd }]);
  expect(await tmux.windows()).toMatchObject([{ name: '-#(touch ran) #{pid};' }]);
  expect([cwd, machine.project].filter((folder) => existsSync(join(folder, 'ran')))).toEqual([]);
});

test('a tmux that is gone gives way to the desktop', async () => {
  await using machine = new Machine();
  enter(machine, { TMUX: `${machine.root}/gone,1,0`, DISPLAY: ':0' });
  const desktop = machine.fake(process.platform === 'darwin' ? 'osascript' : 'xterm');
  const opened = await openTerminal({ argv: ['agent', 'resume'], cwd: machine.project, title: 'app' });
  expect(opened).toMatch(/xterm|Terminal|iTerm/);
  await expect.poll(desktop.calls).toMatchObject([{ cwd: machine.project }]);
});

test("the person's template is used, and without it there may be no terminal", async () => {
  await using machine = new Machine();
  enter(machine);
  const request = { argv: ['agent', 'resume'], cwd: machine.project, title: 'app' };
  expect(terminalName()).toBeNull();
  expect(await openTerminal(request)).toBeNull();

  const zellij = machine.fake('zellij');
  expect(terminalName(['zellij'])).toBe('zellij');
  expect(await openTerminal({ ...request, template: ['zellij', 'run', '--'] })).toBe('zellij');
  await expect.poll(zellij.calls).toMatchObject([{ args: ['run', '--', 'agent', 'resume'] }]);
});
