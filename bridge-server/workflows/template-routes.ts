import * as z from 'zod';
import type { Field } from '../../shared/approvals/action.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { checkTemplate } from '../../shared/workflows/check.ts';
import { type Template, templateSchema } from '../../shared/workflows/template.ts';
import { get, post, type Route } from '../http/route.ts';
import { answerAdmission } from '../jobs/admissions.ts';
import { requireScopeOrBrowser } from '../jobs/job-access.ts';
import type { Profiles } from '../jobs/profiles.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import type { WorkflowTable } from './workflow-table.ts';

const PATH = '/v1/bridge/admin/templates';

export function requireTemplate(template: Template | undefined, id: string): Template {
  if (template) return template;
  const message = `No template has the id ${JSON.stringify(id)}.`;
  throw new Refusal('TEMPLATE_NOT_FOUND', message, '"bridgedeck workflow list" shows them.');
}

/** All that the agents will be told, for the person who approves it. */
export function stepFields({ steps }: Template, profiles: Profiles, from?: string): Field[] {
  return steps.flatMap(({ id, mode, profile, prompt, approval, needs }) => {
    const order = needs ? `after ${needs.join(', ') || 'nothing'}` : '';
    const how = [`${mode} on ${profiles.describe(profile, from)}`, order, approval ? 'asks you first' : ''];
    return [
      { label: `Step ${id}`, value: how.filter(Boolean).join('; ') },
      { label: 'Agent receives', value: prompt },
    ];
  });
}

export function templateRoutes(core: Core, table: WorkflowTable, { admissions, profiles }: Jobs): Route[] {
  const find = (id: string) => requireTemplate(table.template(id), id);

  function record(kind: string, summary: string, { now: at, actor }: Call): void {
    core.journal.append({ at, actor, kind, summary, category: 'decision', session_key: null });
  }

  const admitSave = admissions.define('save template', {
    input: templateSchema,
    describe: (template) => ({
      title: `${table.template(template.id) ? 'Replace' : 'Save'} the template "${template.id}"`,
      fields: [{ label: 'Inputs', value: template.inputs.join(', ') || 'none' }, ...stepFields(template, profiles)],
    }),
    run(template, _, call) {
      table.putTemplate(template);
      record('template_saved', `Saved the template "${template.id}"`, call);
      return template;
    },
  });
  const admitDelete = admissions.define('delete template', {
    input: z.string(),
    describe: (id) => ({
      title: `Delete the template "${find(id).id}"`,
      fields: [{ label: 'Then', value: 'No new run can use it. Its runs keep their own copy' }],
    }),
    run(id, _, call) {
      table.deleteTemplate(find(id).id);
      record('template_deleted', `Deleted the template "${id}"`, call);
      return { ok: true };
    },
  });

  return [
    get(PATH, 'read', ({ caller }) => {
      requireScopeOrBrowser(caller, 'workflows');
      return { templates: table.templates() };
    }),
    get(`${PATH}/:id`, 'read', ({ caller, param }) => {
      requireScopeOrBrowser(caller, 'workflows');
      return find(param('id'));
    }),
    post(PATH, 'read', async (request) => {
      requireScopeOrBrowser(request.caller, 'admin');
      const names = profiles.all.map(({ name }) => name);
      return answerAdmission(await admitSave(request, checkTemplate(request.json, names)));
    }),
    post(`${PATH}/:id/delete`, 'read', async (request) => {
      requireScopeOrBrowser(request.caller, 'admin');
      return answerAdmission(await admitDelete(request, request.param('id')));
    }),
  ];
}
