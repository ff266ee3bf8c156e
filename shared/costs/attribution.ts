import { isWithin } from '../directories.ts';
import { isModel } from './prices.ts';
import type { Attribution } from './report.ts';
import type { Rule } from './settings.ts';

/** What is known of a cost before it is attributed. */
export interface Origin {
  source: string;
  model: string;
  session: string | null;
  directory: string | null;
  /** What an imported line says itself. */
  project?: string | null;
  labels?: string[];
}

function matches(rule: Rule, { directory, model, source }: Origin): boolean {
  return (
    (!rule.directory || isWithin(directory, rule.directory)) &&
    (!rule.model || isModel(model, rule.model)) &&
    (!rule.source || rule.source === source)
  );
}

export type Attributor = ReturnType<typeof attributor>;

export function attributor({ projects, sessions }: Attribution, rules: Rule[]) {
  const reported = Map.groupBy(sessions, ({ session_id }): string | null => session_id);
  const innermostFirst = projects.toSorted((a, b) => (b.directory?.length ?? 0) - (a.directory?.length ?? 0));
  const byName = new Map([
    ...projects.flatMap(({ id, aliases }) => aliases.map((alias): [string, string] => [alias.toLowerCase(), id])),
    ...projects.map(({ id }): [string, string] => [id.toLowerCase(), id]),
  ]);
  const idOf = (name: string) => byName.get(name.toLowerCase()) ?? name;

  return {
    /** The id of the project with this id or alias. Any other name stands for itself. */
    idOf,

    /** The project is null where none claims the cost. */
    attribute(origin: Origin): { project: string | null; labels: string[] } {
      const reports = reported.get(origin.session) ?? [];
      const applying = rules.filter((rule) => matches(rule, origin));
      const name =
        origin.project ??
        reports[0]?.project ??
        applying.find(({ project }) => project)?.project ??
        innermostFirst.find(({ directory }) => directory && isWithin(origin.directory, directory))?.id;
      const project = name === undefined ? null : idOf(name);
      const bearers = [origin, ...reports, ...applying, ...projects.filter(({ id }) => id === project)];
      return { project, labels: [...new Set(bearers.flatMap(({ labels = [] }) => labels))] };
    },
  };
}
