import { Refusal } from '../refusal.ts';
import type { Call } from '../state.ts';
import type { ComponentInput } from '../tools/deck-tools.ts';
import { type Holdings, notFound, put, type Ruling, remove, sameWords, slugFor, stamp } from './holdings.ts';
import { filesFor, type Measurement, withFiles } from './measurement.ts';
import type { Component, Flow } from './model.ts';
import { list } from './sections.ts';
import { checkMap } from './system-map.ts';

type Named = Component | Flow;

const lookUp = <Found extends Named>(all: Found[], given: string) =>
  all.find(({ id }) => id === given) ?? all.find(({ id, name }) => sameWords(name, given) || sameWords(id, given));

function find<Found extends Named>(kind: string, all: Found[], given: string): Found {
  const found = lookUp(all, given);
  if (found) return found;
  throw notFound(kind, given, all);
}

function subjectOf({ id, name }: ComponentInput): string {
  const subject = id ?? name;
  if (subject) return subject;
  throw new Refusal('INVALID_INPUT', 'There is no name.', 'Give the name or id of a component or flow.');
}

/** The entry that the input means, or the id and name of a new one. With both `id` and `name`, it renames. */
function identify<Found extends Named>(all: Found[], input: ComponentInput) {
  const subject = subjectOf(input);
  const before = lookUp(all, subject) ?? (input.name ? lookUp(all, input.name) : undefined);
  const others = all.filter((other) => other !== before);
  const name = input.id ? (input.name ?? before?.name ?? subject) : (before?.name ?? subject);
  const namesake = others.find((other) => sameWords(other.name, name));
  if (namesake && name !== before?.name) {
    throw new Refusal('INVALID_INPUT', `${namesake.id} already has that name.`, 'Choose another.');
  }
  return { before, others, name, id: before?.id ?? slugFor(subject, (id) => others.some((other) => other.id === id)) };
}

/** What `bridge_component` lists for this input. */
export function listComponents(held: Holdings, { id, name, status, level, parent }: ComponentInput): Component[] {
  const above = parent ? find('component', held.all('component'), parent).id : undefined;
  return list
    .components(held, { search: name ?? id, statuses: status && [status] })
    .filter((one) => one.level === (level ?? one.level) && one.parent === (above ?? one.parent));
}

/** The paths that must be counted before this input is saved. */
export function pathsToCount(held: Holdings, input: ComponentInput): string[] {
  if (input.status === 'external') return [];
  return input.paths ?? (input.status ? identify(held.all('component'), input).before?.paths : undefined) ?? [];
}

const noFiles = ({ id, paths }: Component) =>
  new Refusal(
    'NO_FILES',
    `${id} cannot be marked as existing: ${paths.length ? 'its paths match no file' : 'it has no paths'}.`,
    "Give paths from the repository's root, such as src/api. Ignored files, links and other worktrees do not count. " +
      'Or save it as planned: it will exist once its files do.',
  );

export function saveComponent(
  held: Holdings,
  input: ComponentInput,
  measurement: Measurement | undefined,
  call: Call,
): Ruling<Component> {
  const all = held.all('component');
  const { before, others, id, name } = identify(all, input);
  const above = input.parent ? find('component', all, input.parent) : undefined;
  const edges = input.uses?.map(({ to, label }) => ({ to: find('component', all, to).id, label }));
  const status = input.status ?? before?.status ?? 'planned';
  const paths = input.paths ?? (status === 'external' ? [] : (before?.paths ?? []));
  const usualLevel = above?.level === 'container' ? 'component' : 'container';
  const draft: Component = {
    ...stamp(held, id, call),
    name,
    summary: input.summary ?? before?.summary ?? '',
    level: input.level ?? before?.level ?? usualLevel,
    parent: input.parent === undefined ? (before?.parent ?? null) : (above?.id ?? null),
    paths,
    status,
    files: null,
    uses: edges ? [...new Map(edges.map((edge) => [edge.to, edge])).values()] : (before?.uses ?? []),
  };
  const component = withFiles(draft, filesFor(paths, measurement, before));
  if (input.status === 'exists' && component.status !== 'exists') throw noFiles(component);
  checkMap([component, ...others], held.all('flow'));
  return { value: component, edits: [put('component', component, `${name}: ${component.status}`)] };
}

/** The edges that lead to it go too. Its children, and the flows through it, must go first. */
export function removeComponent(held: Holdings, input: ComponentInput): Ruling<string> {
  const all = held.all('component');
  const { id } = find('component', all, subjectOf(input));
  const others = all.filter((other) => other.id !== id);
  const detach = (other: Component) => ({ ...other, uses: other.uses.filter(({ to }) => to !== id) });
  checkMap(others.map(detach), held.all('flow'));
  const users = others.filter(({ uses }) => uses.some(({ to }) => to === id));
  return { value: id, edits: [...users.map((user) => put('component', detach(user))), remove('component', id)] };
}

export function saveFlow(held: Holdings, input: ComponentInput, call: Call): Ruling<Flow> {
  const components = held.all('component');
  const { before, others, id, name } = identify(held.all('flow'), input);
  const idOf = (given: string) => find('component', components, given).id;
  const steps = input.steps?.map(({ from, to, text }) => ({ from: idOf(from), to: idOf(to), text })) ?? before?.steps;
  if (!steps) throw new Refusal('INVALID_INPUT', 'A new flow needs steps.', 'Each has from, to and text.');
  const flow = { ...stamp(held, id, call), name, steps };
  checkMap(components, [flow, ...others]);
  return { value: flow, edits: [put('flow', flow, `Saved the flow ${name}`)] };
}

export function removeFlow(held: Holdings, input: ComponentInput): Ruling<string> {
  const { id } = find('flow', held.all('flow'), subjectOf(input));
  return { value: id, edits: [remove('flow', id)] };
}
