import * as z from 'zod';
import * as field from '../../shared/deck/fields.ts';
import { list, SECTIONS } from '../../shared/deck/sections.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import { answerAdmission } from '../jobs/admissions.ts';
import type { Measurer } from './measurer.ts';
import type { Projects } from './projects.ts';
import type { Deck } from './service.ts';
import type { DeckStore } from './store.ts';

const PATH = '/relay/api/deck';

const directory = z.string().min(1).max(4096);
const projectChange = field.projectSettings.extend({ directory: directory.optional() });
const newProject = projectChange.refine((given) => given.name ?? given.directory, 'Give a name or a directory');
const listing = z.object({
  section: field.oneOf(SECTIONS),
  labels: field.labels.optional(),
  search: field.line(200).optional(),
  status: field.taskStatusOrOpen.optional(),
  priority: field.priority.optional(),
});

export function deckRoutes(store: DeckStore, projects: Projects, measurer: Measurer, answer: Deck['answer']): Route[] {
  const idIn = ({ caller, param }: Incoming) => store.projectFor(caller, param('id')).id;

  return [
    get(`${PATH}/projects`, 'read', ({ caller }) => ({
      projects: store.projects(caller).map((one) => ({ ...one, open_decisions: store.table.openDecisions(one.id) })),
    })),
    // A project's folder is read by the relay, so only the owner chooses one.
    post(`${PATH}/projects`, 'owner', ({ body, actor }) => projects.add(body(newProject), actor)),
    post(`${PATH}/project-at`, 'owner', ({ body, actor }) =>
      projects.at(body(z.object({ directory })).directory, actor),
    ),
    post(`${PATH}/projects/:id`, 'owner', async (request) => {
      const [id, change] = [idIn(request), request.body(projectChange)];
      await projects.edit(id, change, request.actor);
      if (change.directory && store.table.entries('component', id).length)
        await measurer.run(id, request.actor, [], () => {});
      return store.held(id).project;
    }),
    // A tool gives a page at a time, for a model's sake. A command wants it all.
    post(`${PATH}/projects/:id/list`, 'read', async ({ caller, param, body }) => {
      const { section, status, priority, ...filter } = body(listing);
      const { held } = await measurer.current(store.projectFor(caller, param('id')));
      return {
        items: list[section](held, { ...filter, statuses: status && [status], priorities: priority && [priority] }),
      };
    }),
    post(`${PATH}/projects/:id/remove`, 'owner', (request) => projects.remove(idIn(request), request.actor)),
    post(`${PATH}/decisions/:id/answer`, 'control', async (request) => {
      const sent = request.body(z.object({ answer: z.string(), project: z.string().optional() }));
      return answerAdmission(await answer(request, request.param('id'), sent.answer, sent.project));
    }),
  ];
}
