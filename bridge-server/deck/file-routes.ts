import { importFile } from '../../shared/deck/import.ts';
import { bridgeMarkdown } from '../../shared/deck/markdown.ts';
import type { Measurement } from '../../shared/deck/measurement.ts';
import { LARGEST_FILE, parseProjectFile, projectFile } from '../../shared/deck/project-file.ts';
import type { Call } from '../../shared/state.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import type { Measurer } from './measurer.ts';
import type { DeckStore } from './store.ts';

const PATH = '/relay/api/deck/projects/:id';

const MARKDOWN = {
  'Content-Type': 'text/markdown; charset=utf-8',
  'Cache-Control': 'no-store',
  'X-Content-Type-Options': 'nosniff',
};

export function fileRoutes(store: DeckStore, measurer: Measurer): Route[] {
  const projectIn = ({ caller, param }: Incoming) => store.projectFor(caller, param('id'));
  const current = (request: Incoming) => measurer.current(projectIn(request)).then(({ held }) => held);

  function importInto(request: Incoming) {
    const { id, directory } = projectIn(request);
    const file = parseProjectFile(request.json);
    const lists = file.components.map(({ paths = [] }) => paths).filter((paths) => paths.length);
    const merge = (call: Call, found?: Measurement) =>
      store.apply(id, (held) => importFile(held, file, store.table.projects(), found, call), call);
    return directory && lists.length
      ? measurer.run(id, request.actor, lists, merge)
      : store.transact(request.actor, merge);
  }

  return [
    get(`${PATH}/export`, 'read', async (request) => projectFile(await current(request))),
    get(
      `${PATH}/bridge.md`,
      'read',
      async (request) => new Response(bridgeMarkdown(await current(request)), { headers: MARKDOWN }),
    ),
    // A file can hold answers, which only the person gives.
    { ...post(`${PATH}/import`, 'owner', importInto), bodyLimit: LARGEST_FILE },
  ];
}
