import * as z from 'zod';
import { singleTurn } from '../../shared/jobs/completion.ts';
import type { Call } from '../../shared/state.ts';
import { expand } from '../../shared/workflows/references.ts';
import type { Run, RunStep } from '../../shared/workflows/run.ts';
import type { Step } from '../../shared/workflows/template.ts';
import type { Jobs } from '../jobs/service.ts';
import type { Core } from '../store/core.ts';

/** The kind of action by which a step asks to start. */
export const STEP_APPROVAL = 'workflow_step';

const approved = z.object({ prompt: z.string() });

/** Gives the function that starts a ready step, or asks for its approval. It writes nothing if it refuses. */
export function stepStarter({ state }: Core, { queue, table, profiles, admissions }: Jobs) {
  function promptOf(run: Run, step: Step): string {
    const answerOf = (id: string) => table.bulk(run.steps.find((other) => other.id === id)?.job_id ?? '', 'result');
    return expand(step.prompt, ({ kind, name }) => (kind === 'input' ? run.inputs[name] : answerOf(name)?.text) ?? '');
  }

  function askApproval(run: Run, step: Step, call: Call): string {
    const prompt = promptOf(run, step);
    const fields = [
      { label: 'Run', value: run.id },
      { label: 'Profile', value: profiles.describe(step.profile, run.from) },
      { label: 'Agent receives', value: prompt },
    ];
    const title = `Start the step "${step.id}" of the workflow "${run.template.id}"`;
    const payload = { run_id: run.id, step_id: step.id, prompt };
    return admissions.ask(STEP_APPROVAL, { title, fields, payload, client: run.client }, null, call).action_id;
  }

  return (run: Run, ready: RunStep, call: Call): RunStep => {
    const step = run.template.steps.find(({ id }) => id === ready.id);
    if (!step) return ready;
    if (step.approval && !ready.action_id) {
      return { ...ready, status: 'needs_approval', action_id: askApproval(run, step, call) };
    }
    // A follow-up can change an earlier answer, and what was approved is what runs.
    const { prompt } = ready.action_id
      ? approved.parse(state.action(ready.action_id)?.payload)
      : { prompt: promptOf(run, step) };
    const { id, mode, profile } = step;
    const input = mode === 'inference' ? { request: singleTurn(prompt) } : { prompt };
    const about = { title: `${run.template.id}: ${id}`, step: { run_id: run.id, step_id: id }, client: run.client };
    const job = queue.create({ ...input, ...about, mode, profile, from: run.from, background: true }, call);
    return { ...ready, status: 'queued', job_id: job.id };
  };
}
