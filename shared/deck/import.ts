import { parse } from '../parse.ts';
import type { Call } from '../state.ts';
import { folderName } from '../text.ts';
import { projectSettings, unique } from './fields.ts';
import { alike, type Edit, type Holdings, put, type Ruling, stamp } from './holdings.ts';
import { filesFor, type Measurement, withFiles } from './measurement.ts';
import { BLANK, type Entries, type Entry, type Kind, type Project } from './model.ts';
import type { ProjectFile } from './project-file.ts';
import { answersTo } from './projects.ts';
import { checkMap } from './system-map.ts';

export interface Imported {
  added: number;
  updated: number;
  unchanged: number;
  /** The ids of entries that were left alone, as they changed here after the file was written. */
  kept: string[];
  /** The ids of components that the file calls existing, and whose paths match no file here. */
  not_existing: string[];
  /** Those that already mean another project. */
  skipped_aliases: string[];
}

function mergeSettings(held: Holdings, given: ProjectFile['project'], all: Project[]) {
  const { project } = held;
  const isTaken = (alias: string) => all.some((other) => other.id !== project.id && answersTo(other, alias));
  const { aliases = [], labels = [] } = given;
  const merged = {
    // A name that is still only its folder's gives way.
    name: folderName(project.directory ?? '') === project.name ? (given.name ?? project.name) : project.name,
    summary: project.summary || (given.summary ?? ''),
    aliases: unique([...project.aliases, ...aliases.filter((alias) => !isTaken(alias))]),
    labels: unique([...project.labels, ...labels]),
  };
  parse(projectSettings, merged, "That counts the file's and the project's together. Nothing was imported.");
  return { project: { ...project, ...merged }, skipped: aliases.filter(isTaken) };
}

/** Merges by id, and removes nothing. Of two versions of an entry the newer wins, but an answer always stands. */
export function importFile(
  held: Holdings,
  file: ProjectFile,
  projects: Project[],
  measurement: Measurement | undefined,
  call: Call,
): Ruling<Imported> {
  const { project, skipped } = mergeSettings(held, file.project, projects);
  const value: Imported = { added: 0, updated: 0, unchanged: 0, kept: [], not_existing: [], skipped_aliases: skipped };
  const edits: Edit[] = alike(project, held.project) ? [] : [{ project }];

  /** Gives all the entries of this kind, as they will be. */
  function merge<Of extends Kind>(kind: Of, incoming: Entries[Of][]): Entries[Of][] {
    const stored = new Map(held.all(kind).map((entry) => [entry.id, entry]));
    for (const entry of incoming) {
      const before = stored.get(entry.id);
      const isAnswered = before && 'answer' in before && before.answer !== null;
      if (before && alike(before, { ...before, ...entry, author: before.author, updated_at: before.updated_at })) {
        value.unchanged++;
      } else if (before && (isAnswered || before.updated_at > entry.updated_at)) {
        value.kept.push(entry.id);
      } else {
        value[before ? 'updated' : 'added']++;
        stored.set(entry.id, entry);
        edits.push(put(kind, entry));
      }
    }
    return [...stored.values()];
  }

  /** A field that the file leaves out keeps the value that it has here. */
  const over =
    <Of extends Kind, Blank>(kind: Of, blank: Blank) =>
    <Given extends Pick<Entry, 'id'>>(given: Given) => ({
      ...blank,
      ...held.get(kind, given.id),
      ...stamp(held, given.id, call),
      ...given,
    });
  const components = file.components.map((given) => {
    const draft = over('component', BLANK.component)(given);
    const component = withFiles(draft, filesFor(draft.paths, measurement, held.get('component', given.id)));
    if (given.status === 'exists' && component.status !== 'exists') value.not_existing.push(given.id);
    return component;
  });
  merge('task', file.tasks.map(over('task', BLANK.task)));
  merge('decision', file.decisions.map(over('decision', BLANK.decision)));
  merge('run', file.runs.map(over('run', BLANK.run)));
  const placeOf = (kind: string, id: string) => `With the project's own entries, the ${kind} ${id}`;
  checkMap(merge('component', components), merge('flow', file.flows.map(over('flow', {}))), placeOf);
  const summary = `Imported into ${project.id}: ${value.added} added, ${value.updated} updated`;
  return { value, edits: edits.length ? [...edits, { event: { kind: 'deck_import', summary } }] : [] };
}
