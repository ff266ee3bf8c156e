import type { Entries, Project } from '../../shared/deck/model.ts';
import type { ServedTool } from '../../shared/tools/feature-tool.ts';
import type { Costs } from '../costs/service.ts';
import type { Caller, Incoming, Route } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';

export interface Deck {
  routes: Route[];
  tools: ServedTool<Incoming>[];
  /** Those that this caller may see. */
  projects(caller: Caller | null): Project[];
  /** By id, name or alias. Without one, the caller's own or the only one. It refuses any that the caller may not see. */
  projectFor(caller: Caller | null, name?: string): Project;
  /** The project that a directory belongs to. It is made if there is none. */
  projectAt(directory: string, actor: string): Promise<Project>;
  /** Newest first. */
  entries<Kind extends keyof Entries>(kind: Kind, project: string): Entries[Kind][];
  /** From a browser, the answer becomes an action. */
  answer(request: Incoming, decision: string, answer: string): Promise<unknown>;
}

export function startDeck(_parts: FeatureParts & { costs: Costs }): Deck {
  const none = (): never => {
    throw new Error('There is no deck.');
  };
  return {
    routes: [],
    tools: [],
    projects: () => [],
    projectFor: none,
    projectAt: none,
    entries: () => [],
    answer: none,
  };
}
