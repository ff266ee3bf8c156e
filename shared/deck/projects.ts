import { Refusal } from '../refusal.ts';
import { folderName, label } from '../text.ts';
import type { ProjectSettings } from './fields.ts';
import { alike, type Edit, type Ruling, sameWords, slugFor, someIds, theOnly } from './holdings.ts';
import type { Project } from './model.ts';

export type ProjectChange = ProjectSettings & { directory?: string };

export type Removed = Pick<Project, 'id' | 'directory'>;

export const answersTo = ({ id, aliases }: Project, name: string) =>
  [id, ...aliases].some((own) => sameWords(own, name));

/** By id, alias or name. Without one, the only project. */
export function pickProject(projects: Project[], given?: string): Project {
  if (given === undefined) {
    const [first, second] = projects;
    if (first && !second) return first;
    if (first) throw new Refusal('INVALID_INPUT', 'Name a project.', `Known: ${someIds(projects)}.`);
    throw new Refusal('PROJECT_NOT_FOUND', 'There is no project yet.', 'Run "bridgedeck projects add" in its folder.');
  }
  const exact = projects.find((project) => answersTo(project, given));
  const found = exact ? [exact] : projects.filter(({ name }) => sameWords(name, given));
  return theOnly('project', given, found, projects);
}

function requireDistinct(project: Project, all: Project[]): void {
  for (const other of all.filter(({ id }) => id !== project.id)) {
    const alias = project.aliases.find((own) => answersTo(other, own));
    if (alias) {
      const message = `aliases: ${JSON.stringify(alias)} already means the project ${other.id}.`;
      throw new Refusal('INVALID_INPUT', message, 'Choose another alias.');
    }
    if (project.directory && project.directory === other.directory) {
      throw new Refusal('INVALID_INPUT', `${other.directory} is the project ${other.id}.`, 'Edit or remove that one.');
    }
  }
}

const saved = (project: Project, verb: string): Edit => ({
  project,
  event: { kind: 'deck_project', summary: `${verb} the project ${project.id}` },
});

/** Tokens name a project by its id, so that of a `removed` one goes to no other folder. */
export function addProject(all: Project[], given: ProjectChange, removed: Removed[] = []): Ruling<Project> {
  const name = given.name ?? label(folderName(given.directory ?? ''), 80);
  const isRetired = (slug: string) => removed.some(({ id, directory }) => id === slug && directory !== given.directory);
  const id = slugFor(name, (slug) => isRetired(slug) || all.some((other) => answersTo(other, slug)));
  const project = { id, name, aliases: [], summary: '', directory: null, labels: [], measured: null, ...given };
  requireDistinct(project, all);
  return { value: project, edits: [saved(project, 'Added')] };
}

export function editProject(all: Project[], before: Project, given: ProjectChange): Ruling<Project> {
  const project = { ...before, ...given };
  requireDistinct(project, all);
  return { value: project, edits: alike(project, before) ? [] : [saved(project, 'Changed')] };
}
