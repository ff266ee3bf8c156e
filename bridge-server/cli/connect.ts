import { Refusal } from '../../shared/refusal.ts';
import { createAdapters } from '../agents/index.ts';
import { selfCommand } from '../setup/self.ts';
import { answer, type Common } from './output.ts';

function hooksOf({ paths }: Common, agent: string) {
  const adapters = createAdapters({ paths, command: selfCommand(paths) }).filter((adapter) => adapter.hooks);
  const hooks = adapters.find(({ source }) => source === agent)?.hooks;
  if (hooks) return hooks;
  const names = adapters.map(({ source }) => source).join(' or ');
  throw new Refusal('INVALID_INPUT', `There are no hooks for "${agent}".`, `Name ${names}.`);
}

export async function connect(common: Common, agent: string): Promise<void> {
  const file = await hooksOf(common, agent).connect();
  answer(
    common,
    { ok: true, agent, changed: file },
    file ? `Added hooks to ${file}.` : `${agent} is already connected.`,
  );
}

export async function disconnect(common: Common, agent: string): Promise<void> {
  const file = await hooksOf(common, agent).disconnect();
  answer(
    common,
    { ok: true, agent, changed: file },
    file ? `Removed our hooks from ${file}.` : `${agent} was not connected.`,
  );
}
