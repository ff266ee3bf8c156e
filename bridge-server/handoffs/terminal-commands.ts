import { basename } from 'node:path';
import { join as shellJoin } from 'shlex';
import { label, visible } from '../../shared/text.ts';

export interface TerminalRequest {
  argv: string[];
  cwd: string;
  title: string;
  /** The person's own way to open a terminal. `argv` is appended to it. */
  template?: string[];
}

/** One way to open a terminal. None takes the directory as an argument: it is the launcher's own. */
export interface TerminalCommand {
  name: string;
  program: string;
  args: string[];
  /** Whether the program only asks for a window and exits, as opposed to being the window. */
  exits: boolean;
}

type Env = Record<string, string | undefined>;

/** Every way that may work on this system, the best first. */
export function terminalCommands(platform: NodeJS.Platform, env: Env, request: TerminalRequest): TerminalCommand[] {
  const { argv, template = [] } = request;
  const title = visible(label(request.title, 60));
  const [program, ...args] = template;
  const commands: TerminalCommand[] = [];
  if (program) commands.push({ name: basename(program), program, args: [...args, ...argv], exits: false });
  if (env.TMUX) commands.push(tmux(argv, title));
  if (platform === 'darwin') commands.push(macTerminal(env, argv));
  else if (platform === 'win32') commands.push(...windowsTerminals(argv, title));
  else if (env.DISPLAY || env.WAYLAND_DISPLAY) commands.push(...linuxTerminals(env, argv));
  return commands;
}

/** tmux expands #{…} and runs #(…) in a name, and ends a command at any argument that ends in ";". */
function tmux(argv: string[], title: string): TerminalCommand {
  const args = ['new-window', '-n', title.replaceAll('#', '##'), '--', ...argv];
  return { name: 'tmux', program: 'tmux', args: args.map((arg) => arg.replace(/;$/, '\\;')), exits: true };
}

const MAC_SCRIPTS = {
  Terminal: 'do script (item 1 of argv)',
  iTerm: 'tell current session of (create window with default profile) to write text (item 1 of argv)',
};

/** Both applications take only a line to type into the person's shell. */
function macTerminal(env: Env, argv: string[]): TerminalCommand {
  const name = env.TERM_PROGRAM === 'iTerm.app' ? 'iTerm' : 'Terminal';
  const script = ['on run argv', `tell application "${name}"`, MAC_SCRIPTS[name], 'activate', 'end tell', 'end run'];
  return { name, program: 'osascript', args: ['-e', script.join('\n'), '--', shellJoin(argv)], exits: true };
}

function windowsTerminals(argv: string[], title: string): TerminalCommand[] {
  // wt starts another command at every ";", even inside an argument.
  const tab = ['new-tab', `--title=${title}`, '--', ...argv].map((arg) => arg.replaceAll(';', '\\;'));
  return [
    { name: 'Windows Terminal', program: 'wt.exe', args: tab, exits: true },
    { name: 'Console', program: 'conhost.exe', args: argv, exits: false },
  ];
}

/** What goes before the command, in order of preference. */
const LINUX_FLAGS = new Map([
  ['xdg-terminal-exec', []],
  ['x-terminal-emulator', ['-e']],
  ['gnome-terminal', ['--']],
  ['konsole', ['-e']],
  ['kitty', []],
  ['alacritty', ['-e']],
  ['wezterm', ['start', '--']],
  ['foot', []],
  ['xterm', ['-e']],
]);

function linuxTerminals(env: Env, argv: string[]): TerminalCommand[] {
  const programs = new Set([...(env.TERMINAL ? [env.TERMINAL] : []), ...LINUX_FLAGS.keys()]);
  return [...programs].map((program) => {
    const name = basename(program);
    return { name, program, args: [...(LINUX_FLAGS.get(name) ?? ['-e']), ...argv], exits: false };
  });
}
