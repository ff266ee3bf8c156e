import * as z from 'zod';
import { maySee } from '../../shared/jobs/privacy.ts';
import { checkInputs } from '../../shared/workflows/check.ts';
import { obeyRun, summarize, viewRun } from '../../shared/workflows/run.ts';
import { profilesOf, type Template, templateSchema } from '../../shared/workflows/template.ts';
import { json } from '../http/app.ts';
import { get, type Incoming, post, type Route, waitQuery } from '../http/route.ts';
import { needsApproval } from '../jobs/admissions.ts';
import { requireMayChooseFolder, requireProfile, requireScopeOrBrowser, shellFolder } from '../jobs/job-access.ts';
import { ownPage } from '../jobs/job-routes.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import { noSuchRun, type Runs } from './runs.ts';
import { requireTemplate, stepFields } from './template-routes.ts';
import type { WorkflowTable } from './workflow-table.ts';

const PATH = '/v1/bridge/workflow-runs';

const newRun = z.object({
  templateId: z.string().max(64),
  inputs: z.record(z.string(), z.unknown()).default({}),
  from: shellFolder,
});

const inputFields = (inputs: Record<string, string>) =>
  Object.entries(inputs).map(([name, value]) => ({ label: `Input ${name}`, value }));

function requireMayRun({ caller }: Incoming, template: Template | undefined): void {
  requireScopeOrBrowser(caller, 'workflows');
  for (const { mode, profile } of template?.steps ?? []) requireProfile(caller, mode, profile);
}

export function runRoutes(core: Core, table: WorkflowTable, runs: Runs, { admissions, profiles }: Jobs): Route[] {
  /** Another client's run is answered like one that does not exist. */
  function ownRun({ caller, param }: Incoming) {
    const run = runs.find(param('id'));
    if (maySee(caller, run.client)) return run;
    throw noSuchRun(run.id);
  }

  const admitRun = admissions.define('start run', {
    // The request holds the template, so an edit made meanwhile cannot change what was allowed.
    input: newRun.extend({ template: templateSchema.optional() }),
    identity: ({ templateId, inputs }) => ({ templateId, inputs }),
    describe({ templateId, template: given, inputs }) {
      const template = requireTemplate(given, templateId);
      const fields = [...inputFields(checkInputs(template, inputs)), ...stepFields(template, profiles)];
      return { title: `Start the workflow "${template.id}"`, fields, profiles: profilesOf(template) };
    },
    run: ({ templateId, template, inputs, from }, client, call) => ({
      id: runs.start(requireTemplate(template, templateId), inputs, { client, from }, call).id,
    }),
  });
  const admitResume = admissions.define('resume run', {
    input: z.string(),
    describe(id) {
      const { template, steps, inputs, from } = obeyRun(runs.find(id), 'resume');
      const left = steps.filter(({ status }) => status !== 'succeeded').map((step) => step.id);
      const fields = [
        { label: 'Run', value: id },
        { label: 'Steps left', value: left.join(', ') },
        ...inputFields(inputs),
        ...stepFields({ ...template, steps: template.steps.filter((step) => left.includes(step.id)) }, profiles, from),
      ];
      return { title: `Resume the workflow "${template.id}"`, fields, profiles: profilesOf(template) };
    },
    run: (id, _, call) => ({ id: runs.command(id, 'resume', call).id }),
  });

  const answer = (admitted: Awaited<ReturnType<typeof admitRun>>, status: number) =>
    needsApproval(admitted) ? json(admitted, 202) : json(viewRun(runs.find(admitted.id)), status);

  return [
    get(PATH, 'read', (request) => {
      const { found, next } = ownPage(request, table.runs);
      return { runs: found.map(summarize), next };
    }),
    post(PATH, 'read', async (request) => {
      const sent = request.body(newRun);
      const template = table.template(sent.templateId);
      requireMayRun(request, template);
      requireMayChooseFolder(request.caller, sent.from);
      return answer(await admitRun(request, { ...sent, template }), 202);
    }),
    get(`${PATH}/:id`, 'read', async (request) => {
      const { wait_seconds } = request.query(waitQuery);
      const first = ownRun(request);
      const isSame = () => ownRun(request).updated_at === first.updated_at;
      await core.journal.waitWhile(isSame, wait_seconds, request.signal());
      return viewRun(ownRun(request));
    }),
    post(`${PATH}/:id/resume`, 'read', async (request) => {
      const { id, template } = ownRun(request);
      requireMayRun(request, template);
      return answer(await admitResume(request, id), 200);
    }),
    // Stopping work needs no consent.
    ...(['pause', 'cancel'] as const).map((verb) =>
      post(`${PATH}/:id/${verb}`, 'read', (request) => {
        requireScopeOrBrowser(request.caller, 'workflows');
        return core.decide(request.actor, (call) => ({
          value: viewRun(runs.command(ownRun(request).id, verb, call)),
          changes: {},
        }));
      }),
    ),
  ];
}
