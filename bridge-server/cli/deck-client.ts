import type { Project } from '../../shared/deck/model.ts';
import { pickProject } from '../../shared/deck/projects.ts';
import { connectToRelay } from './client.ts';
import type { Shown } from './deck-tables.ts';
import type { Common } from './output.ts';

export interface InProject {
  project?: string;
}

export type ListedProject = Project & { open_decisions: number };
export type DeckClient = Awaited<ReturnType<typeof openProject>>;

/** Connects to the project that was named, or else to that of the current directory. */
export async function openProject({ paths }: Common, { project: name }: InProject) {
  // Connecting changes the working directory.
  const cwd = process.cwd();
  const client = connectToRelay(paths);
  const project =
    name !== undefined
      ? pickProject((await client.get<{ projects: ListedProject[] }>('deck/projects')).projects, name)
      : await client.post<Project>('deck/project-at', { directory: cwd });

  const tool = <Result extends object>(tool: string, input: object) =>
    client.post<Result>(`tools/${tool}`, { ...input, project: project.id });

  const path = `deck/projects/${encodeURIComponent(project.id)}`;
  const list = async (section: string, filter: object = {}) =>
    (await client.post<{ items: Shown[] }>(`${path}/list`, { ...filter, section })).items;

  return { client, project, cwd, path, tool, list };
}
