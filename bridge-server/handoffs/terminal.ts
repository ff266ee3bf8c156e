import spawn from 'cross-spawn';
import which from 'which';
import { SECOND } from '../../shared/time.ts';
import { type TerminalCommand, type TerminalRequest, terminalCommands } from './terminal-commands.ts';

/** Opens a terminal that runs `argv`, and returns its name. Null means that the person must run the command. */
export async function openTerminal(request: TerminalRequest): Promise<string | null> {
  for (const command of installed(request)) {
    if (await launch(command, request.cwd)) return command.name;
  }
  return null;
}

/** The terminal that would be tried first. */
export function terminalName(template?: string[]): string | null {
  return installed({ argv: [], cwd: '', title: '', template })[0]?.name ?? null;
}

/** With absolute paths, so that a file in the session's directory never stands in for a terminal. */
function installed(request: TerminalRequest): TerminalCommand[] {
  return terminalCommands(process.platform, process.env, request).flatMap((command) => {
    const program = which.sync(command.program, { nothrow: true });
    return program ? [{ ...command, program }] : [];
  });
}

/** A terminal that cannot open, for want of a display or a tmux server, fails at once. One that keeps running is open. */
function launch({ program, args, exits }: TerminalCommand, cwd: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const child = spawn(program, args, { cwd, detached: true, stdio: 'ignore' });
  const patience = setTimeout(resolve, exits ? 10 * SECOND : SECOND, true);
  child.once('error', () => resolve(false));
  child.once('exit', (code) => resolve(code === 0));
  child.unref();
  return promise.finally(() => clearTimeout(patience));
}
