import { Refusal } from '../../shared/refusal.ts';
import { createAdapters } from '../agents/index.ts';
import { selfCommand } from '../setup/self.ts';
import { answer, type Common } from './output.ts';

/** Gives the files that changed. */
async function change({ paths }: Common, agent: string, how: 'connect' | 'disconnect'): Promise<string[]> {
  const adapters = createAdapters({ paths, command: selfCommand(paths) }).filter((adapter) => adapter.settings);
  const settings = adapters.find(({ source }) => source === agent)?.settings;
  if (settings) return [...new Set(await settings[how]())].filter((file) => file !== null);
  const names = adapters.map(({ source }) => source).join(' or ');
  throw new Refusal('INVALID_INPUT', `There are no hooks for "${agent}".`, `Name ${names}.`);
}

const resultOf = (agent: string, files: string[]) => ({ ok: true, agent, changed: files[0] ?? null, files });

export async function connect(common: Common, agent: string): Promise<void> {
  const files = await change(common, agent, 'connect');
  const added = `Added hooks and the MCP server to ${files.join(' and ')}. Sessions that start from now on have the tools.`;
  answer(common, resultOf(agent, files), files.length ? added : `${agent} is already connected.`);
}

export async function disconnect(common: Common, agent: string): Promise<void> {
  const files = await change(common, agent, 'disconnect');
  const removed = `Removed our hooks and MCP server from ${files.join(' and ')}.`;
  answer(common, resultOf(agent, files), files.length ? removed : `${agent} was not connected.`);
}
