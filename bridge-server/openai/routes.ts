import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import { requireAccess } from '../http/guard.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import type { Database } from '../store/database.ts';
import { refuseAsOpenAi } from './errors.ts';
import { imageProbeRoutes } from './image-probes.ts';
import { profileFor, viewModel } from './models.ts';

const REQUEST_LIMIT = 32 * 1024 * 1024;

export function openAiRoutes(db: Database, core: Core, jobs: Jobs): Route[] {
  const { profiles } = jobs;
  let chat: Promise<Route['handle']> | undefined;

  async function complete(request: Incoming): Promise<unknown> {
    chat ??= import('./chat.ts').then(({ chatHandler }) => chatHandler(core, jobs));
    return (await chat)(request);
  }

  /** Many clients list the models before their first request, so `submit` is enough. */
  const forClients = (path: string, handle: Route['handle']) =>
    get(path, 'public', (request) => {
      requireAccess(request.caller, request.caller?.scopes.includes('submit') ? 'submit' : 'read', false);
      return handle(request);
    });

  const routes: Route[] = [
    forClients('/v1/models', () => ({ object: 'list', data: profiles.all.map(viewModel) })),
    forClients('/v1/models/:id{.+}', ({ param }) => viewModel(profileFor(profiles, param('id')))),
    { ...post('/v1/chat/completions', 'submit', complete), bodyLimit: REQUEST_LIMIT },
    post('/v1/:other', 'public', ({ param }) => {
      const message = `There is no POST /v1/${label(param('other'), 80)}.`;
      throw new Refusal('NOT_FOUND', message, 'Set the client to use /v1/chat/completions.');
    }),
  ];
  return [...routes.map((route) => ({ ...route, refuse: refuseAsOpenAi })), ...imageProbeRoutes(db, jobs)];
}
