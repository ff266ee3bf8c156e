import { terminalName } from '../handoffs/terminal.ts';
import { desktopProgram } from '../notify/desktop.ts';
import type { Config } from '../setup/config.ts';
import { findProgram } from '../setup/self.ts';
import { secretVariables } from './environment.ts';

export type Surroundings = ReturnType<typeof surroundings>;

/** What this process finds with its own environment. */
export function surroundings(config: Pick<Config, 'terminal'>) {
  return {
    terminal: terminalName(config.terminal),
    notifier: desktopProgram(),
    programs: Object.fromEntries(['git', 'gh'].map((name) => [name, findProgram(name)])),
    secret_variables: secretVariables(process.env),
  };
}
