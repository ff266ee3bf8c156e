import type { ActionStatus } from '../approvals/action.ts';
import type { Job, JobStatus } from '../jobs/job.ts';
import { Refusal } from '../refusal.ts';
import { awaitedBy } from './order.ts';
import type { Template } from './template.ts';

export const RUN_VERBS = ['pause', 'resume', 'cancel'] as const;
export type RunVerb = (typeof RUN_VERBS)[number];

/** A failed run is not over: it goes on once its step is retried. */
export type RunStatus = 'running' | 'needs_you' | 'paused' | 'failed' | 'succeeded' | 'canceled';

/** A step that has a job has its status, except that a pause is told by its cause. */
export type StepStatus =
  JobStatus | 'limited' | 'needs_you' | 'waiting' | 'needs_approval' | 'not_approved' | 'not_started' | 'skipped';

export interface RunStep {
  id: string;
  status: StepStatus;
  /** Set once, in the transaction that creates the job, so that no step starts twice. */
  job_id: string | null;
  /** The approval that it asked for. */
  action_id: string | null;
  error: string | null;
  /** The run was resumed while this step's job was still stopping. */
  resumes: boolean;
}

export interface Run {
  id: string;
  /** As it was when the run started. */
  template: Template;
  inputs: Record<string, string>;
  client: string;
  /** The folder of the shell that started it. */
  from?: string;
  status: RunStatus;
  steps: RunStep[];
  created_at: string;
  updated_at: string;
}

/** GET /v1/bridge/workflow-runs/:id */
export interface RunView extends Run {
  verbs: RunVerb[];
}

/** A list leaves out the prompts and the inputs, which can be long. */
export interface RunSummary extends Omit<RunView, 'template' | 'inputs'> {
  template: Pick<Template, 'id' | 'description'>;
}

const MOVING: StepStatus[] = ['queued', 'running', 'limited', 'pause_requested', 'cancel_requested'];
const ASKING: StepStatus[] = ['needs_approval', 'needs_you', 'paused'];
/** Stopped before it had a job, so there is none to retry. */
const UNSTARTED: StepStatus[] = ['not_approved', 'not_started'];
const RESUMABLE: StepStatus[] = ['paused', 'needs_you', ...UNSTARTED];

/** A run's events have this in place of a session's key. */
export const runKey = (id: string) => `run:${id}`;
export const isOver = ({ status }: Pick<Run, 'status'>) => status === 'succeeded' || status === 'canceled';
const has = ({ steps }: Run, statuses: StepStatus[]) => steps.some(({ status }) => statuses.includes(status));

export function waitingStep(id: string): RunStep {
  return { id, status: 'waiting', job_id: null, action_id: null, error: null, resumes: false };
}

/** The step as its job, or else its approval, now stands. */
export function stepNow(step: RunStep, job: Job | undefined, approval: ActionStatus | undefined): RunStep {
  if (job) {
    const status = job.paused_for === 'limit' ? 'limited' : job.paused_for === 'needs_you' ? 'needs_you' : job.status;
    return {
      ...step,
      status,
      error: job.error?.message ?? null,
      resumes: step.resumes && status === 'pause_requested',
    };
  }
  if (step.status !== 'needs_approval' || approval === 'pending') return step;
  if (approval === 'approved' || approval === 'spent') return { ...step, status: 'waiting' };
  return { ...step, status: 'not_approved', action_id: null, error: `Its approval was ${approval}.` };
}

/** The steps that can start, or ask for their approval. A pause is a barrier to all of them. */
export function readySteps(run: Run): RunStep[] {
  if (run.status === 'paused' || isOver(run)) return [];
  const hasSucceeded = (id: string) => run.steps.some((step) => step.id === id && step.status === 'succeeded');
  return run.steps.filter(
    ({ status }, index) => status === 'waiting' && awaitedBy(run.template.steps, index).every(hasSucceeded),
  );
}

/** Once every ready step has started. */
export function statusOf(run: Run): RunStatus {
  if (isOver(run)) return run.status;
  if (run.steps.every(({ status }) => status === 'succeeded')) return 'succeeded';
  if (run.status === 'paused') return 'paused';
  if (has(run, MOVING)) return 'running';
  return has(run, ASKING) ? 'needs_you' : 'failed';
}

export function runVerbs(run: Run): RunVerb[] {
  if (isOver(run)) return [];
  if (run.status === 'paused') return ['resume', 'cancel'];
  return has(run, RESUMABLE) ? ['pause', 'resume', 'cancel'] : ['pause', 'cancel'];
}

/** The run's own part in obeying. Its jobs and approvals are the caller's. */
export function obeyRun(run: Run, verb: RunVerb): Run {
  if (!runVerbs(run).includes(verb)) {
    const hint = isOver(run) ? 'Start a new run.' : run.status === 'failed' ? "Retry the failed step's job." : 'Wait.';
    throw new Refusal('INVALID_TRANSITION', `${run.id} is ${run.status}, so it cannot ${verb}.`, hint);
  }
  const steps = run.steps.map((step): RunStep => {
    if (verb === 'cancel' && !step.job_id) return { ...step, status: 'skipped' };
    if (verb !== 'resume') return { ...step, resumes: false };
    if (UNSTARTED.includes(step.status)) return { ...step, status: 'waiting', error: null };
    return { ...step, resumes: ['pause_requested', 'paused', 'needs_you'].includes(step.status) };
  });
  return { ...run, steps, status: verb === 'pause' ? 'paused' : verb === 'cancel' ? 'canceled' : 'running' };
}

export const viewRun = (run: Run): RunView => ({ ...run, verbs: runVerbs(run) });

export function summarize(run: Run): RunSummary {
  const { inputs: _inputs, template, ...rest } = viewRun(run);
  return { ...rest, template: { id: template.id, description: template.description } };
}
