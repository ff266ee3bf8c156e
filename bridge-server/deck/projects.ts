import { realpathSync } from 'node:fs';
import type { Project } from '../../shared/deck/model.ts';
import { addProject, editProject, type ProjectChange } from '../../shared/deck/projects.ts';
import { Refusal } from '../../shared/refusal.ts';
import { contains, isTooWide, realDirectory, treeAround, workTreesOf } from './repository.ts';
import type { DeckStore } from './store.ts';

/** Where a project for this path may have its root, the best place first. */
async function rootsFor(path: string): Promise<{ roots: string[]; isRepository: boolean }> {
  const directory = realDirectory(path, 'Give the full path of a folder that exists.');
  if (isTooWide(directory)) {
    const message = `${directory} cannot be a project, as it holds all your others.`;
    throw new Refusal('INVALID_INPUT', message, "Work in a project's own folder, or name one with --project.");
  }
  const tree = treeAround(directory);
  return { roots: tree ? await workTreesOf(tree) : [directory], isRepository: tree !== undefined };
}

export const nearestAbove = (projects: Project[], path: string) =>
  projects
    .filter(({ directory }) => directory && contains(directory, path))
    .sort((a, b) => `${b.directory}`.length - `${a.directory}`.length)
    .at(0);

export type Projects = ReturnType<typeof createProjects>;

export function createProjects(store: DeckStore) {
  const { table } = store;

  function save(actor: string, before: () => Project | undefined, change: (known?: Project) => ProjectChange) {
    return store.transact(actor, (call) => {
      const [all, known] = [table.projects(), before()];
      const { value, edits } = known
        ? editProject(all, known, change(known))
        : addProject(all, change(), table.removedProjects());
      store.commit(value.id, edits, call);
      return value;
    });
  }

  const rootedAt = (roots: string[]) =>
    table.projects().find(({ directory }) => directory && roots.includes(directory));

  return {
    async at(path: string, actor: string): Promise<Project> {
      const exact = rootedAt([path]);
      if (exact) return exact;
      const { roots, isRepository } = await rootsFor(path);
      const find = () => (isRepository ? rootedAt(roots) : nearestAbove(table.projects(), realpathSync(path)));
      return find() ?? save(actor, find, (known) => (known ? {} : { directory: roots[0] }));
    },

    /** Adding a folder again changes its project. */
    async add({ directory, ...settings }: ProjectChange, actor: string): Promise<Project> {
      const roots = directory ? (await rootsFor(directory)).roots : [];
      const change = (known?: Project) => (known || !directory ? settings : { ...settings, directory: roots[0] });
      return save(actor, () => rootedAt(roots), change);
    },

    async edit(id: string, given: ProjectChange, actor: string): Promise<Project> {
      const change = given.directory ? { ...given, directory: (await rootsFor(given.directory)).roots[0] } : given;
      return store.change(id, actor, ({ project }) => editProject(table.projects(), project, change));
    },

    remove: (id: string, actor: string) =>
      store.transact(actor, (call) => {
        table.deleteProject(store.held(id).project);
        store.commit(id, [{ event: { kind: 'deck_project', summary: `Removed the project ${id}` } }], call);
      }),
  };
}
