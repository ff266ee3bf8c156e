import type { Attribution } from '../costs/report.ts';
import type { Call } from '../state.ts';
import type { ReportInput } from '../tools/deck-tools.ts';
import { unique } from './fields.ts';
import { type Holdings, newId, put, type Ruling, stamp } from './holdings.ts';
import type { Run } from './model.ts';
import { findTask, saveTask } from './tasks.ts';

export function reportRun(held: Holdings, input: ReportInput, call: Call): Ruling<{ run: Run; closed: string[] }> {
  const idsOf = (tasks: string[] = []) => unique(tasks.map((given) => findTask(held, given).id));
  const closed = idsOf(input.closes);
  const run: Run = {
    ...stamp(held, newId(held, 'run', call), call),
    summary: input.summary,
    outcome: input.outcome ?? 'done',
    tasks: unique([...idsOf(input.tasks), ...closed]),
    labels: input.labels ?? [],
    session_id: input.session_id ?? null,
    url: null,
  };
  const closings = closed.flatMap((id) => saveTask(held, { id, status: 'done' }, call).edits);
  return { value: { run, closed }, edits: [...closings, put('run', run, `Run ${run.outcome}: ${run.summary}`)] };
}

/** A session carries the labels of its runs and of their tasks. It stays with the project of its first run. */
export function attribution(projects: Holdings[]): Attribution {
  const runs = projects.flatMap((held) => {
    const labelsOf = new Map(held.all('task').map(({ id, labels }) => [id, labels]));
    return held
      .all('run')
      .map((run) => ({ ...run, labels: [...run.labels, ...run.tasks.flatMap((id) => labelsOf.get(id) ?? [])] }));
  });
  const sessions = new Map<string, Attribution['sessions'][number]>();
  for (const { session_id, project, labels } of runs.sort((a, b) => a.updated_at.localeCompare(b.updated_at))) {
    if (!session_id) continue;
    const earlier = sessions.get(session_id) ?? { session_id, project, labels: [] };
    if (earlier.project === project)
      sessions.set(session_id, { ...earlier, labels: unique([...earlier.labels, ...labels]) });
  }
  return {
    projects: projects.map(({ project: { id, aliases, directory, labels } }) => ({ id, aliases, directory, labels })),
    sessions: [...sessions.values()],
  };
}
