import type { JobDetail, JobView } from '../../shared/jobs/api.ts';
import { FINISHED } from '../../shared/jobs/job.ts';
import type { Verb } from '../../shared/jobs/transitions.ts';
import { Refusal } from '../../shared/refusal.ts';
import { visible } from '../../shared/text.ts';
import { relative } from '../../shared/time.ts';
import { type Client, connectToRelay } from './client.ts';
import { readInput } from './input.ts';
import { answer, type Common, table, warn } from './output.ts';
import { warnIfPaused } from './pause-notice.ts';

const pathOf = (id: string) => `/v1/bridge/jobs/${encodeURIComponent(id)}`;

/** A long prompt does not fit in an argument, so `-` reads standard input. */
const wordsOf = async (given: string) => (given === '-' ? readInput(given) : given);

function stateOf({ status, paused_for, retryAt }: JobView): string {
  if (retryAt) return `limited, resumes ${relative(retryAt, Date.now())}`;
  return (paused_for === 'needs_you' ? paused_for : status).replace('_', ' ');
}

function describe(job: JobDetail): string {
  const { worker, model } = job.route;
  const facts = table([
    ['Job', `${job.id}: ${job.title}`],
    ['Status', stateOf(job)],
    ...(job.mode === 'agent' ? [['Directory', job.directory]] : []),
    ['Runs on', `${job.profile} (${[worker, model].filter(Boolean).join(', ')}), ${job.attempts} attempts`],
    ...(job.error ? [['Error', job.error.message]] : []),
  ]);
  return [facts, visible(job.result?.text ?? job.partial ?? '')].filter(Boolean).join('\n\n');
}

async function report(common: Common, client: Client, job: JobView, wait: boolean | undefined): Promise<void> {
  if (job.status === 'queued') await warnIfPaused(client);
  if (!wait) return answer(common, job, `${job.id} is ${stateOf(job)}.`);
  const isOver = ({ status, paused_for }: JobView) =>
    FINISHED.includes(status) || (status === 'paused' && paused_for !== 'limit');
  let latest: JobDetail;
  let toldOf: string | null = null;
  do {
    await client.get(`${pathOf(job.id)}/result?wait_seconds=2`);
    latest = await client.get<JobDetail>(pathOf(job.id));
    if (latest.retryAt && latest.retryAt !== toldOf) warn(`${job.id} is ${stateOf(latest)}.`);
    toldOf = latest.retryAt;
  } while (!isOver(latest));
  if (latest.result) return answer(common, latest, visible(latest.result.text));
  throw new Refusal('JOB_FAILED', `${job.id} is ${stateOf(latest)}`, latest.error?.message ?? '');
}

interface StartFlags {
  profile: string;
  mode: string;
  title?: string;
  wait?: boolean;
}

export async function startJob(common: Common, prompt: string, { wait, ...flags }: StartFlags): Promise<void> {
  const request = { ...flags, from: process.cwd(), prompt: await wordsOf(prompt) };
  const client = connectToRelay(common.paths);
  await report(common, client, await client.post<JobView>('/v1/bridge/jobs', request), wait);
}

export async function followUp(common: Common, id: string, words: string, { wait }: { wait?: boolean }): Promise<void> {
  const request = { text: await wordsOf(words) };
  const client = connectToRelay(common.paths);
  await report(common, client, await client.post<JobView>(`${pathOf(id)}/messages`, request), wait);
}

export async function commandJob(common: Common, id: string, verb: Verb): Promise<void> {
  const client = connectToRelay(common.paths);
  await report(common, client, await client.post<JobView>(`${pathOf(id)}/${verb}`), false);
}

export async function showJob(common: Common, id: string): Promise<void> {
  const job = await connectToRelay(common.paths).get<JobDetail>(pathOf(id));
  answer(common, job, describe(job));
}

export async function listJobs(common: Common): Promise<void> {
  const { jobs } = await connectToRelay(common.paths).get<{ jobs: JobView[] }>('/v1/bridge/jobs');
  const rows = jobs.map((job) => [
    job.id,
    stateOf(job),
    job.mode,
    job.profile,
    relative(job.created_at, Date.now()),
    job.title,
  ]);
  answer(
    common,
    { jobs },
    rows.length ? table([['ID', 'STATUS', 'MODE', 'PROFILE', 'CREATED', 'TITLE'], ...rows]) : 'No jobs yet.',
  );
}
