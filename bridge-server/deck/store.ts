import type { Edit, Holdings, Ruling } from '../../shared/deck/holdings.ts';
import { pickProject } from '../../shared/deck/projects.ts';
import type { Call } from '../../shared/state.ts';
import type { Caller } from '../http/route.ts';
import { type Core, callBy } from '../store/core.ts';
import type { DeckTable } from './deck-table.ts';

export type Rule<Value> = (held: Holdings, call: Call) => Ruling<Value>;
export type DeckStore = ReturnType<typeof deckStore>;

/** Who may see which project, and the one way to change any. */
export function deckStore({ journal }: Core, table: DeckTable) {
  const projects = (caller: Caller | null) =>
    table.projects().filter(({ id }) => caller !== null && (caller.project ?? id) === id);
  /** By id alone: once a project is removed, its id must not find another by name. */
  const held = (project: string) =>
    table.holdings(
      pickProject(
        table.projects().filter(({ id }) => id === project),
        project,
      ),
    );
  const transact = <Value>(actor: string, work: (call: Call) => Value) => journal.transact(() => work(callBy(actor)));

  /** Only inside a transaction. */
  function commit(project: string, edits: Edit[], { now: at, actor }: Call): void {
    for (const edit of edits) {
      table.write(project, edit);
      const data = { project, id: edit.put?.entry.id ?? edit.remove?.id };
      if (edit.event) journal.append({ ...edit.event, at, actor, category: 'relay', session_key: null, data });
    }
  }

  /** Only inside a transaction. */
  function apply<Value>(project: string, rule: Rule<Value>, call: Call): Value {
    const { value, edits } = rule(held(project), call);
    commit(project, edits, call);
    return value;
  }

  return {
    table,
    projects,
    /** Another's project is answered like one that does not exist. */
    projectFor: (caller: Caller | null, name?: string) => pickProject(projects(caller), name || undefined),
    held,
    transact,
    commit,
    apply,
    change: <Value>(project: string, actor: string, rule: Rule<Value>) =>
      transact(actor, (call) => apply(project, rule, call)),
  };
}
