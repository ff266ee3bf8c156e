import { Command } from 'commander';
import { statePaths } from '../../setup/paths.ts';
import { VERSION } from '../../setup/self.ts';
import { type Common, warn } from '../output.ts';

// Each command is loaded when it runs, so that none pays for the others' start-up.
export const program = new Command('bridgedeck')
  .description('Watches your coding agents, and continues a blocked one on another model once you approve.')
  .version(VERSION)
  .configureHelp({ showGlobalOptions: false })
  .configureOutput({ outputError: (text) => warn(`${text.replace(/^error: /, '').trim()} (see --help)`) })
  .option('--home <dir>', 'the state directory (default: $BRIDGEDECK_HOME, else the usual place)')
  .option('--json', 'print JSON');

export function common(): Common {
  const { home, json = false } = program.opts<{ home?: string; json?: boolean }>();
  return { paths: statePaths(home), json };
}

export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((item) => item.trim() || [])];
}

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export const command = (usage: string, description: string, parent = program) =>
  parent.command(usage).description(description).allowExcessArguments(false);
