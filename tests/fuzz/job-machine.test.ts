import { expect, test } from 'vitest';
import { createAdmissions } from '../../bridge-server/jobs/admissions.ts';
import { verifyAudit } from '../../bridge-server/store/audit-log.ts';
import { createRuns } from '../../bridge-server/workflows/runs.ts';
import { STEP_APPROVAL } from '../../bridge-server/workflows/steps.ts';
import { workflowTable } from '../../bridge-server/workflows/workflow-table.ts';
import { spend } from '../../shared/approvals/action.ts';
import { createGateway } from '../../shared/host/gateway.ts';
import { IN_PROGRESS } from '../../shared/jobs/job.ts';
import { awaitedBy } from '../../shared/workflows/order.ts';
import { isOver, readySteps } from '../../shared/workflows/run.ts';
import { templateSchema } from '../../shared/workflows/template.ts';
import { checkMachine, movesOf, pickFrom } from './machine.ts';

const STEPS = [{ id: 'a' }, { id: 'b', approval: true }, { id: 'c', needs: ['a'] }];
const TEMPLATE = templateSchema.parse({
  id: 'flow',
  steps: STEPS.map((step) => ({ ...step, profile: 'default', prompt: 'Go' })),
});

/** One run, and everything that a worker or a person can do to it and to its jobs. */
async function jobsOfARun({ core, db, table, queue, profiles }) {
  const runs = createRuns(core, workflowTable(db), { table, queue, profiles, admissions: createAdmissions(db, core) });
  const onApproval = (action) => ({ actions: [spend(action)] });
  const gateway = createGateway(core, (text) => text, { [STEP_APPROVAL]: { onApproval } });
  const act = (change) => core.decide('test', (call) => ({ value: change(call), changes: {} }));
  const { id: runId } = await act((call) => runs.start(TEMPLATE, {}, { client: 'person' }, call));

  const jobs = () => table.page({ client: null, limit: 100, order: 'asc' });
  /** A worker keeps its fence, and may report long after its attempt was replaced. */
  const claims = [];
  let [before, jobsBefore, wasApproved] = [runs.find(runId), jobs(), false];

  const end = (ending) => async (pick) => {
    const { job_id, fence, number } = pickFrom(claims, pick);
    const job = table.get(job_id);
    const isOwn = job.attempts === number && IN_PROGRESS.includes(job.status);
    const wasResumed = runs.find(runId).steps.some((step) => step.job_id === job_id && step.resumes);
    await act((call) => queue.finish(job_id, fence, ending, call));
    if (!isOwn) expect(table.get(job_id), 'a late report changes nothing').toEqual(job);
    else if (job.status === 'cancel_requested') expect(table.get(job_id).status).toBe('canceled');
    else if (job.status === 'pause_requested' && !wasResumed) expect(table.get(job_id).status).not.toBe('queued');
  };
  const failure = (is: string, code: string) => end({ is, error: { code, message: code } });
  const tellJob = (verb) => (pick) => act((call) => queue.command(pickFrom(jobs(), pick).id, verb, call));
  const tellRun = (verb) => () => act((call) => runs.command(runId, verb, call));

  const moves = {
    claim: (pick) =>
      act((call) => {
        const { job, attempt } = queue.claim(pickFrom(table.withStatus('queued'), pick), 'worker', null, call);
        queue.markDelivered(job.id, table.messages(job.id).length);
        claims.push(attempt);
      }),
    answer: end({ is: 'answered', answer: { text: 'Done.', calls: [], finish_reason: 'stop', usage: null } }),
    stop: end({ is: 'stopped' }),
    fail: failure('failed', 'server_error'),
    limit: failure('failed', 'rate_limit'),
    crash: failure('interrupted', 'RELAY_STOPPED'),
    timeOut: failure('timed_out', 'TIMED_OUT'),
    followUp: (pick) => act((call) => queue.followUp(pickFrom(jobs(), pick).id, 'More', call)),
    ...Object.fromEntries(['pause', 'resume', 'cancel', 'retry'].map((verb) => [verb, tellJob(verb)])),
    ...Object.fromEntries(['pause', 'resume', 'cancel'].map((verb) => [`${verb}Run`, tellRun(verb)])),
    async approve(pick) {
      const { id, ...consent } = pickFrom(gateway.pending(), pick);
      await gateway.approve(id, { ...consent, intent: 'approve' }, 'person', () => ({ kind: 'terminal' }));
      wasApproved = true;
    },
    reject: (pick) => gateway.reject('person', pickFrom(gateway.pending(), pick).id, false),
  };

  function check(): string[] {
    const [run, all] = [runs.find(runId), jobs()];
    for (const job of all) {
      const open = table.attempts(job.id).filter(({ ended_at }) => ended_at === null);
      expect(open.length, 'open attempts').toBe(Number(IN_PROGRESS.includes(job.status)));
      expect(job.paused_for !== null, 'a pause has a cause').toBe(job.status === 'paused');
      expect(job.retryAt !== null, 'only a limit ends by itself').toBe(job.paused_for === 'limit');
    }
    expect(all.map(({ id }) => id).sort(), 'one job a step').toEqual(
      run.steps.flatMap(({ job_id }) => job_id ?? []).sort(),
    );
    for (const { step } of all.slice(jobsBefore.length)) {
      const awaited = awaitedBy(
        TEMPLATE.steps,
        STEPS.findIndex(({ id }) => id === step.step_id),
      );
      for (const id of awaited) expect(all.find((job) => job.step.step_id === id).status).toBe('succeeded');
      expect(run.status, 'a step starts').not.toMatch(/paused|canceled/);
      if (step.step_id === 'b') expect(wasApproved).toBe(true);
    }
    expect(readySteps(run), 'no step is left waiting').toEqual([]);
    if (isOver(before)) expect(run.status, 'an end is final').toBe(before.status);
    if (isOver(run)) expect(gateway.pending(), 'an ended run asks nothing').toEqual([]);
    if (run.status !== before.status) expect(verifyAudit(core.journal.events, '').fault).toBeNull();
    [before, jobsBefore] = [run, all];
    return [`run ${run.status}`, ...all.map(({ status }) => status)];
  }

  return { moves, check };
}

test('in any order of events, a step starts once and in its turn, and a job has one attempt at a time', async () => {
  const weights = { claim: 14, answer: 12, approve: 5, retry: 3, resume: 3, resumeRun: 4, pauseRun: 2 };
  const others = ['stop', 'fail', 'limit', 'crash', 'timeOut', 'followUp', 'pause', 'cancel', 'cancelRun', 'reject'];
  expect(await checkMachine(jobsOfARun, movesOf(weights, others))).toEqual([
    ...['cancel_requested', 'canceled', 'failed', 'interrupted', 'pause_requested', 'paused', 'queued'],
    ...['canceled', 'failed', 'needs_you', 'paused', 'running', 'succeeded'].map((status) => `run ${status}`),
    ...['running', 'succeeded', 'timed_out'],
  ]);
});
