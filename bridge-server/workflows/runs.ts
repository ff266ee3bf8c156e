import { withdraw } from '../../shared/approvals/action.ts';
import { callBy } from '../../shared/host/core.ts';
import { type Verb, verbsFor } from '../../shared/jobs/transitions.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Call } from '../../shared/state.ts';
import { checkInputs } from '../../shared/workflows/check.ts';
import * as rules from '../../shared/workflows/run.ts';
import { profilesOf, type Template } from '../../shared/workflows/template.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';
import { stepStarter } from './steps.ts';
import type { WorkflowTable } from './workflow-table.ts';

export const noSuchRun = (id: string) =>
  new Refusal('RUN_NOT_FOUND', `No run has the id ${JSON.stringify(id)}.`, '"bridgedeck workflow list" shows them.');

export type Runs = ReturnType<typeof createRuns>;

/**
 * Every change to a run. It moves in the transaction that changes one of its jobs or approvals, so a crash leaves
 * nothing to catch up on.
 */
export function createRuns(core: Core, table: WorkflowTable, jobs: Jobs) {
  const { state } = core;
  const startStep = stepStarter(core, jobs);
  const jobOf = ({ job_id }: rules.RunStep) => jobs.table.get(job_id ?? '');
  const approvalOf = ({ action_id }: rules.RunStep) => state.action(action_id ?? '');
  const stepNow = (step: rules.RunStep) => rules.stepNow(step, jobOf(step), approvalOf(step)?.status);
  let isChanging = false;

  function find(id: string): rules.Run {
    const run = table.run(id);
    if (run) return run;
    throw noSuchRun(id);
  }

  function tellJob(step: rules.RunStep, verb: Verb, call: Call): void {
    const job = jobOf(step);
    if (job && verbsFor(job).includes(verb)) jobs.queue.command(job.id, verb, call);
  }

  /** A refusal must not undo the end of the job that made this step ready. */
  function tryToStart(run: rules.Run, step: rules.RunStep, call: Call): rules.RunStep {
    try {
      return startStep(run, step, call);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...step, status: 'not_started', error: `${error.message} ${error.hint}` };
    }
  }

  function advance(given: rules.Run, call: Call, start = tryToStart): rules.Run {
    for (const step of given.steps) if (step.resumes) tellJob(step, 'resume', call);
    const known = { ...given, steps: given.steps.map(stepNow) };
    const ready = rules.readySteps(known);
    const run = {
      ...known,
      steps: known.steps.map((step) => (ready.includes(step) ? start(known, step, call) : step)),
    };
    return { ...run, status: rules.statusOf(run), updated_at: call.now };
  }

  /** `work` changes jobs and actions, which would call back here before the run is stored. */
  function change(before: rules.Run | undefined, call: Call, work: () => rules.Run): rules.Run {
    isChanging = true;
    try {
      const run = work();
      table.putRun(run);
      if (run.status !== before?.status) record(run, call);
      return run;
    } finally {
      isChanging = false;
    }
  }

  function record({ id, status, template, client }: rules.Run, { now: at, actor }: Call): void {
    const summary = `The workflow "${template.id}": ${status.replace('_', ' ')}`;
    const about = { session_key: rules.runKey(id), data: { run_id: id, template: template.id, client } };
    core.journal.append({ ...about, at, actor, summary, category: 'job', kind: `run_${status}` });
  }

  jobs.queue.onChange(({ step }, call) => {
    const run = step && !isChanging ? table.run(step.run_id) : undefined;
    // A follow-up on one of its jobs does not reopen a run that has succeeded.
    if (run && run.status !== 'succeeded') change(run, call, () => advance(run, { ...call, actor: 'relay' }));
  });
  core.onActions(() => {
    const isAnswered = (step: rules.RunStep) =>
      step.status === 'needs_approval' && approvalOf(step)?.status !== 'pending';
    for (const run of isChanging ? [] : table.askingRuns()) {
      const call = callBy('relay');
      if (run.steps.some(isAnswered)) change(run, call, () => advance(run, call));
    }
    return undefined;
  });

  return {
    find,

    /** Refuses, and leaves no run, if a first step cannot start. */
    start(
      template: Template,
      given: Record<string, unknown>,
      asker: Pick<rules.Run, 'client' | 'from'>,
      call: Call,
    ): rules.Run {
      for (const name of profilesOf(template)) jobs.profiles.require(name);
      const run: rules.Run = {
        id: `run-${call.uuid().replaceAll('-', '').slice(0, 16)}`,
        template,
        inputs: checkInputs(template, given),
        ...asker,
        status: 'running',
        steps: template.steps.map(({ id }) => rules.waitingStep(id)),
        created_at: call.now,
        updated_at: call.now,
      };
      return change(undefined, call, () => advance(run, call, startStep));
    },

    command(id: string, verb: rules.RunVerb, call: Call): rules.Run {
      const before = find(id);
      return change(before, call, () => {
        const run = rules.obeyRun(before, verb);
        for (const step of verb === 'resume' ? [] : run.steps) {
          tellJob(step, verb, call);
          if (verb !== 'cancel') continue;
          const [job, approval] = [jobOf(step), approvalOf(step)];
          // A failed job takes no cancel, and a handoff would start it again.
          if (job?.status === 'failed') jobs.dismiss(job);
          if (approval?.status === 'pending') core.apply(withdraw(approval, 'Its run was canceled', call));
        }
        return advance(run, call);
      });
    },
  };
}
