import { Refusal } from '../refusal.ts';
import type { Call } from '../state.ts';
import { label } from '../text.ts';
import type { Entries, Entry, Kind, Project } from './model.ts';

/** One project's entries, as a rule reads them. */
export interface Holdings {
  project: Project;
  /** Newest first. */
  all<Of extends Kind>(kind: Of): Entries[Of][];
  get<Of extends Kind>(kind: Of, id: string): Entries[Of] | undefined;
}

/** A write, an event, or both. */
export interface Edit {
  project?: Project;
  put?: { kind: Kind; entry: Entry };
  remove?: { kind: Kind; id: string };
  event?: { kind: `deck_${string}`; summary: string };
}

export interface Ruling<Value> {
  value: Value;
  edits: Edit[];
}

export const put = <Of extends Kind>(kind: Of, entry: Entries[Of], summary?: string): Edit => ({
  put: { kind, entry },
  event: summary ? { kind: `deck_${kind}`, summary: label(summary) } : undefined,
});

export const remove = (kind: Kind, id: string): Edit => ({
  remove: { kind, id },
  event: { kind: `deck_${kind}`, summary: `Removed the ${kind} ${id}` },
});

export const stamp = ({ project }: Holdings, id: string, call: Call): Entry => ({
  id,
  project: project.id,
  author: call.actor,
  updated_at: call.now,
});

/** Random, so that two machines' exports can be merged. */
export function newId(held: Holdings, kind: Kind, call: Call): string {
  const id = `${kind[0]}-${call.uuid().slice(0, 6)}`;
  return held.get(kind, id) ? newId(held, kind, call) : id;
}

/** An id that reads like the name, and is not taken. */
export function slugFor(name: string, isTaken: (id: string) => boolean): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['unnamed'];
  const slug = [...words.join('-')].slice(0, 50).join('');
  let id = slug;
  for (let number = 2; isTaken(id); number++) id = `${slug}-${number}`;
  return id;
}

export const sameWords = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

export const alike = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** "a, b, c and 4 more" */
export function someIds(entries: { id: string }[], most = 15): string {
  const shown = entries.slice(0, most).map(({ id }) => id);
  return `${shown.join(', ') || 'none'}${entries.length > most ? ` and ${entries.length - most} more` : ''}`;
}

export const notFound = (what: string, given: string, known: { id: string }[]) =>
  new Refusal(
    `${what.toUpperCase()}_NOT_FOUND`,
    `There is no ${what} ${JSON.stringify(label(given, 80))}.`,
    `Known: ${someIds(known)}.`,
  );

/** The one entry that `given` was found to mean. */
export function theOnly<Found extends { id: string }>(what: string, given: string, found: Found[], known: Found[]) {
  const [first, second] = found;
  if (!first) throw notFound(what, given, known);
  if (!second) return first;
  throw new Refusal(
    'INVALID_INPUT',
    `Several ${what}s match ${JSON.stringify(given)}.`,
    `Use an id: ${someIds(found)}.`,
  );
}
