import { resolve } from 'node:path';
import type { Project } from '../../shared/deck/model.ts';
import { Refusal } from '../../shared/refusal.ts';
import { connectToRelay } from './client.ts';
import { type ListedProject, openProject } from './deck-client.ts';
import { answer, type Common, table } from './output.ts';

function describe(projects: (Project & Partial<ListedProject>)[]): string {
  const rows = projects.map(({ id, name, aliases, labels, open_decisions, directory }) => [
    ...[id, name, aliases.join(', '), labels.join(', ')],
    ...[`${open_decisions || ''}`, directory ?? ''],
  ]);
  return table([['ID', 'NAME', 'ALIASES', 'LABELS', 'DECISIONS', 'FOLDER'], ...rows]);
}

export async function listProjects(common: Common): Promise<void> {
  const listed = await connectToRelay(common.paths).get<{ projects: ListedProject[] }>('deck/projects');
  const none = 'No projects. "bridgedeck projects add" adds this folder.';
  answer(common, listed, listed.projects.length ? describe(listed.projects) : none);
}

export async function addProject(common: Common, folder: string | undefined, { code, ...settings }: { code: boolean }) {
  const directory = code ? resolve(folder ?? '.') : undefined;
  const project = await connectToRelay(common.paths).post<Project>('deck/projects', { ...settings, directory });
  answer(common, { project }, describe([project]));
}

export async function editProject(common: Common, name: string | undefined, { dir, ...settings }: { dir?: string }) {
  const directory = dir && resolve(dir);
  const { client, path } = await openProject(common, { project: name });
  const project = await client.post<Project>(path, { ...settings, directory });
  answer(common, { project }, describe([project]));
}

export async function removeProject(common: Common, name: string, flags: { yes?: boolean }): Promise<void> {
  const { client, project, path } = await openProject(common, { project: name });
  if (!flags.yes) {
    const message = `This deletes the tasks, decisions, runs and map of ${project.id}.`;
    throw new Refusal('INVALID_INPUT', message, `Add --yes. "bridgedeck export FILE.json" keeps a copy.`);
  }
  await client.post(`${path}/remove`);
  answer(common, { removed: project.id }, `Removed ${project.id}.`);
}
