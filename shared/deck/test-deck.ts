import { callBy } from '../host/core.ts';
import type { Call } from '../state.ts';
import { iso } from '../time.ts';
import { componentTool } from '../tools/deck-tools.ts';
import { saveComponent } from './components.ts';
import type { Holdings, Ruling } from './holdings.ts';
import type { Measurement } from './measurement.ts';
import type { Entries, Kind } from './model.ts';
import { addProject } from './projects.ts';

/** A repository in which only these paths match a file. */
export const codeWith = (...present: string[]): Measurement => ({
  head: null,
  filesOf: (paths) => ({ source: paths.filter((path) => present.includes(path)).length, tests: 0 }),
});

/** One project in memory, for tests of the rules. Each change comes a second after the last. */
export function testDeck(name = 'shop') {
  const docs = new Map<string, string>();
  const events: string[] = [];
  let seconds = 0;
  const all = <Of extends Kind>(kind: Of): Entries[Of][] =>
    [...docs]
      .filter(([key]) => key.startsWith(`${kind} `))
      .map(([, doc]) => JSON.parse(doc))
      .sort((a, b) => b.updated_at.localeCompare(a.updated_at) || a.id.localeCompare(b.id));
  const held: Holdings = {
    project: addProject([], { directory: `/code/${name}` }).value,
    all,
    get: (kind, id) => JSON.parse(docs.get(`${kind} ${id}`) ?? 'null') ?? undefined,
  };

  function apply<Value>(rule: (held: Holdings, call: Call) => Ruling<Value>): Value {
    const { value, edits } = rule(held, { ...callBy('agent'), now: iso(Date.UTC(2027, 0, 1, 0, 0, ++seconds)) });
    for (const { project, put, remove, event } of edits) {
      held.project = project ?? held.project;
      if (put) docs.set(`${put.kind} ${put.entry.id}`, JSON.stringify(put.entry));
      if (remove) docs.delete(`${remove.kind} ${remove.id}`);
      if (event) events.push(event.summary);
    }
    return value;
  }

  const component = (input: object, code = codeWith()) =>
    apply((_, call) => saveComponent(held, componentTool.input.parse(input), code, call));
  return { held, events, apply, component };
}
