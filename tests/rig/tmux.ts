import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from './machine.ts';
import { kill, outputOf, run } from './process.ts';
import { until } from './until.ts';

export interface Window {
  id: string;
  name: string;
  pid: number;
  /** All that it has shown, with wrapped lines joined. */
  screen(): Promise<string>;
  /** Waits for text to appear, and returns the screen. */
  shows(text: string | RegExp): Promise<string>;
  type(text: string): Promise<void>;
  /** Keys by their tmux names, such as Enter or C-c. */
  press(...keys: string[]): Promise<void>;
  /** Waits for its program to end. */
  exitCode(): Promise<number>;
}

export interface Tui extends Window {
  /** Types a prompt and submits it. */
  ask(prompt: string): Promise<void>;
}

/** A window in which an agent's terminal interface runs. */
export function asTui(window: Window): Tui {
  return {
    ...window,
    async ask(prompt) {
      await window.type(prompt);
      // An Enter that arrives with the text is taken as part of a paste.
      await window.shows(prompt.slice(0, 60));
      await window.press('Enter');
    },
  };
}

export interface Tmux extends AsyncDisposable {
  /** Add this to a process's environment, and it takes itself to be inside this server. */
  env: { TMUX: string };
  open(argv: string[], cwd?: string): Promise<Window>;
  /** Those opened by the test or by a relay, oldest first. They stay after their program ends. */
  windows(): Promise<Window[]>;
}

/** A tmux server on a private socket. Its windows get the machine's environment as it is now. */
export async function startTmux(machine: Machine): Promise<Tmux> {
  const socket = join(machine.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  const config = `${socket}.conf`;
  writeFileSync(config, 'set -g remain-on-exit on\nset -g default-size 200x50\nset -s escape-time 0\n');

  async function tmux(args: string[], cwd = machine.project): Promise<string> {
    const literal = args.map((arg) => arg.replace(/;$/, '\\;'));
    return outputOf(
      await run(['tmux', '-u', '-S', socket, '-f', config, ...literal], { env: machine.env, cwd }),
    ).trimEnd();
  }

  const DESCRIPTION = '#{pane_id} #{pane_pid} #{window_name}';

  function windowFrom(description: string): Window {
    const [id = '', pid, ...name] = description.split(' ');
    const screen = () => tmux(['capture-pane', '-p', '-J', '-S', '-', '-t', id]);
    const send = async (...args: string[]) => void (await tmux(['send-keys', '-t', id, ...args]));
    const status = () => tmux(['display-message', '-p', '-t', id, '#{pane_dead_status}']);
    return {
      id,
      name: name.join(' '),
      pid: Number(pid),
      screen,
      type: (text) => send('-l', '--', text),
      press: send,
      exitCode: async () => Number(await until(status, { what: 'the program to end', show: screen })),
      shows(text) {
        const probe = async () => {
          const shown = await screen();
          return (typeof text === 'string' ? shown.includes(text) : text.test(shown)) && shown;
        };
        return until(probe, { what: `the screen to show ${text}`, show: screen });
      },
    };
  }

  // The first window only keeps the session open.
  const serverPid = await tmux(['new-session', '-d', '-P', '-F', '#{pid}', 'env', 'cat']);

  return machine.own({
    env: { TMUX: `${socket},${serverPid},0` },
    // With one argument tmux would run it through a shell, so `env` makes it at least two.
    open: async (argv, cwd) => windowFrom(await tmux(['new-window', '-P', '-F', DESCRIPTION, 'env', ...argv], cwd)),
    windows: async () => (await tmux(['list-panes', '-a', '-F', DESCRIPTION])).split('\n').slice(1).map(windowFrom),
    async [Symbol.asyncDispose]() {
      // A hang-up alone would leave agents writing to the machine's folder while it is removed.
      const alive = await tmux(['list-panes', '-a', '-F', '#{?pane_dead,,#{pane_pid}}']);
      for (const pid of alive.split('\n').filter(Boolean)) kill(-Number(pid), 'SIGKILL');
      kill(Number(serverPid), 'SIGTERM');
    },
  });
}
