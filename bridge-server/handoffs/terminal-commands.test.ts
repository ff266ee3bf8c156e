import { split } from 'shlex';
import { expect, test } from 'vitest';
import { terminalCommands } from './terminal-commands.ts';

const argv = ['node', 'bridgedeck.js', 'resume', 'h1', '--home', `/it's a "$(home)"; x`];
const request = { argv, cwd: '/work dir', title: 'app; calc' };

test('a Linux machine with no display and no tmux has no terminal', () => {
  expect(terminalCommands('linux', { TERMINAL: 'kitty' }, request)).toEqual([]);
});

test("the person's template comes first, then tmux, then their terminal", () => {
  const env = { TMUX: 'socket,1,0', DISPLAY: ':0', TERMINAL: '/opt/wezterm' };
  const commands = terminalCommands('linux', env, { ...request, template: ['zellij', 'run', '--'] });
  expect(commands.slice(0, 4)).toMatchObject([
    { name: 'zellij', args: ['run', '--', ...argv] },
    { name: 'tmux' },
    { name: 'wezterm', program: '/opt/wezterm', args: ['start', '--', ...argv] },
    { name: 'xdg-terminal-exec', args: argv },
  ]);
});

test('every Linux terminal gets the command as separate arguments', () => {
  const commands = terminalCommands('linux', { WAYLAND_DISPLAY: 'wayland-0', TERMINAL: 'st' }, request);
  expect(commands[0]).toMatchObject({ program: 'st', args: ['-e', ...argv] });
  for (const { args } of commands) expect(args.slice(-argv.length)).toEqual(argv);
});

test.each([
  [undefined, 'Terminal'],
  ['iTerm.app', 'iTerm'],
])('on macOS under %s, the shell in %s reads back the same arguments', (TERM_PROGRAM, name) => {
  const [command] = terminalCommands('darwin', { TERM_PROGRAM }, request);
  expect(command).toMatchObject({ name, program: 'osascript' });
  expect(command?.args[1]).not.toContain('resume');
  expect(split(command?.args.at(-1) ?? '')).toEqual(argv);
});

test('a semicolon does not start a second command in Windows Terminal', () => {
  const [tab, fallback] = terminalCommands('win32', {}, request);
  expect(tab?.args.join(' ').match(/.;/g)).toEqual(['\\;', '\\;']);
  expect(fallback).toMatchObject({ program: 'conhost.exe', args: argv });
});
