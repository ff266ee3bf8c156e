import type { JobDetail } from '../../shared/jobs/api.ts';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf, visible } from '../../shared/text.ts';
import { relative } from '../../shared/time.ts';
import type { RunStep, RunSummary, RunVerb, RunView } from '../../shared/workflows/run.ts';
import type { Template } from '../../shared/workflows/template.ts';
import { type Client, connectToRelay } from './client.ts';
import { readInput } from './input.ts';
import { answer, type Common, table } from './output.ts';
import { warnIfPaused } from './pause-notice.ts';

const TEMPLATES = '/v1/bridge/admin/templates';
const RUNS = '/v1/bridge/workflow-runs';

const pathOf = (id: string) => `${RUNS}/${encodeURIComponent(id)}`;
const words = ({ status }: { status: string }) => status.replace('_', ' ');

function noteOn(step: RunStep): string {
  return step.status === 'needs_approval' ? `bridgedeck approve ${step.action_id}` : (step.error ?? '');
}

function describe(run: RunView): string {
  const rows = run.steps.map((step) => [step.id, words(step), step.job_id ?? '', noteOn(step)]);
  return `${run.id} of "${run.template.id}": ${words(run)}\n\n${table([['STEP', 'STATUS', 'JOB', ''], ...rows])}`;
}

async function readTemplate(file: string): Promise<object> {
  try {
    return JSON.parse(await readInput(file));
  } catch (error) {
    throw new Refusal('INVALID_INPUT', `Cannot read ${file}: ${messageOf(error)}`, 'A template is a JSON file.');
  }
}

function inputOf(pair: string): [name: string, value: string] {
  const at = pair.indexOf('=');
  if (at > 0) return [pair.slice(0, at), pair.slice(at + 1)];
  throw new Refusal('INVALID_INPUT', `--input "${pair}" has no name and value.`, 'Write it like --input file=a.ts.');
}

/** Waits through limits and approvals, and tells of each step on standard error. */
async function follow(common: Common, client: Client, started: RunView): Promise<RunView> {
  const told = new Map<string, string>();
  for (let run = started; ; run = await client.get<RunView>(`${pathOf(run.id)}?wait_seconds=2`)) {
    for (const step of run.steps) {
      if (common.json || step.status === (told.get(step.id) ?? 'waiting')) continue;
      told.set(step.id, step.status);
      process.stderr.write(`${table([[`${step.id}: ${words(step)}`, noteOn(step)]])}\n`);
    }
    const isAsking = run.status === 'needs_you' && run.steps.some(({ status }) => status === 'needs_approval');
    if (run.status !== 'running' && !isAsking) return run;
  }
}

export async function saveTemplate(common: Common, file: string): Promise<void> {
  // Connecting may change the working directory.
  const draft = await readTemplate(file);
  const template = await connectToRelay(common.paths).post<Template>(TEMPLATES, draft);
  answer(common, template, `Saved "${template.id}".`);
}

export async function deleteTemplate(common: Common, id: string): Promise<void> {
  const deleted = await connectToRelay(common.paths).post(`${TEMPLATES}/${encodeURIComponent(id)}/delete`);
  answer(common, deleted, `Deleted "${id}".`);
}

export async function listWorkflows(common: Common): Promise<void> {
  const client = connectToRelay(common.paths);
  const { templates } = await client.get<{ templates: Template[] }>(TEMPLATES);
  const { runs } = await client.get<{ runs: RunSummary[] }>(RUNS);
  const saved = templates.map(({ id, inputs, steps, description }) => [
    id,
    `${inputs}`,
    `${steps.length}`,
    description,
  ]);
  const started = runs.map((run) => [run.id, run.template.id, words(run), relative(run.created_at, Date.now())]);
  const parts = [
    saved.length
      ? table([['TEMPLATE', 'INPUTS', 'STEPS', 'DESCRIPTION'], ...saved])
      : 'No templates. "bridgedeck workflow save FILE" adds one.',
    started.length ? table([['RUN', 'TEMPLATE', 'STATUS', 'STARTED'], ...started]) : 'No runs yet.',
  ];
  answer(common, { templates, runs }, parts.join('\n\n'));
}

export async function startRun(common: Common, templateId: string, flags: { input?: string[]; wait?: boolean }) {
  const inputs = Object.fromEntries((flags.input ?? []).map(inputOf));
  const request = { templateId, inputs, from: process.cwd() };
  const client = connectToRelay(common.paths);
  const started = await client.post<RunView>(RUNS, request);
  await warnIfPaused(client);
  if (!flags.wait) return answer(common, started, describe(started));
  const run = await follow(common, client, started);
  if (run.status !== 'succeeded') {
    const stopped = run.steps.find(({ error }) => error);
    const cause = stopped ? ` at "${stopped.id}": ${stopped.error}` : '';
    throw new Refusal('RUN_STOPPED', `${run.id} ${words(run)}${cause}`, `See "bridgedeck workflow show ${run.id}".`);
  }
  const { result } = await client.get<JobDetail>(`/v1/bridge/jobs/${run.steps.at(-1)?.job_id}`);
  answer(common, { ...run, result }, visible(result?.text ?? ''));
}

export async function showRun(common: Common, id: string): Promise<void> {
  const run = await connectToRelay(common.paths).get<RunView>(pathOf(id));
  answer(common, run, describe(run));
}

export async function commandRun(common: Common, id: string, verb: RunVerb): Promise<void> {
  const run = await connectToRelay(common.paths).post<RunView>(`${pathOf(id)}/${verb}`);
  answer(common, run, describe(run));
}
