import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ActionView } from '../../shared/api.ts';
import type { Machine } from './machine.ts';
import type { RelayClient } from './relay.ts';
import { until } from './until.ts';

export async function cardsOf(relay: RelayClient): Promise<ActionView[]> {
  return (await relay.overview()).actions.filter(({ kind }) => kind === 'permission');
}

/** Waits for the permission prompt whose fields hold this text. */
export function cardWith(relay: RelayClient, text: string): Promise<ActionView> {
  const find = async () =>
    (await cardsOf(relay)).find(({ fields }) => fields.some(({ value }) => value.includes(text)));
  return until(find, { what: `a permission prompt with ${text}`, show: () => relay.overview() });
}

export function withdrawalOf(relay: RelayClient, card: ActionView): Promise<boolean> {
  return until(async () => (await cardsOf(relay)).every(({ id }) => id !== card.id), { what: `${card.title} to go` });
}

export const shownOn = ({ fields }: Pick<ActionView, 'fields'>) =>
  Object.fromEntries(fields.map(({ label, value }) => [label, value]));

export const wasMade = (machine: Machine, name: string) => existsSync(join(machine.project, name));
