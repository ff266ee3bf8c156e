import type { RunStatus, RunView } from '../../shared/workflows/run.ts';
import type { Machine } from './machine.ts';
import { approveAsOwner } from './owner.ts';
import type { Relay, RelayClient } from './relay.ts';
import { until } from './until.ts';

export const TEMPLATES = '/v1/bridge/admin/templates';
export const RUNS = '/v1/bridge/workflow-runs';

/** A host conversation, which needs no CLI. */
export function hostStep(id: string, prompt = `Do ${id}`, more: object = {}) {
  return { id, prompt, profile: 'default', mode: 'channel', ...more };
}

export async function runOf(relay: RelayClient, id: string): Promise<RunView> {
  return (await relay.get<RunView>(`${RUNS}/${id}`)).body;
}

export function runReaches(relay: RelayClient, id: string, status: RunStatus): Promise<RunView> {
  return until(() => runOf(relay, id).then((run) => run.status === status && run), {
    what: `${id} to be ${status}`,
    show: () => runOf(relay, id),
  });
}

/** Claims a step's job as a host. */
export async function claimStep(relay: RelayClient, runId: string, stepId: string) {
  const job_id = (await runOf(relay, runId)).steps.find(({ id }) => id === stepId)?.job_id;
  const { body } = await relay.post<{ fence: string; messages: { text: string }[] }>('/v1/bridge/channel/claim', {
    host_id: 'desk',
    job_id,
  });
  const report = (what: string, more = {}) =>
    relay.post(`/v1/bridge/channel/${what}`, { job_id, fence: body.fence, ...more });
  return { job_id, prompt: body.messages[0]?.text, report };
}

/** Answers a step as a host, and gives the prompt that it got. */
export async function answerStep(relay: RelayClient, runId: string, stepId: string, text = 'Done.') {
  const { prompt, report } = await claimStep(relay, runId, stepId);
  await report('complete', { text });
  return prompt;
}

/** Spends the link that the relay printed. */
export async function consoleToken(relay: Relay): Promise<string> {
  const code = relay.link.split('=')[1];
  return (await relay.post<{ token: string }>('/relay/api/sign-in', { code }, { token: null })).body.token;
}

/** Waits for an action, approves it as a terminal would, and gives it. */
export async function approveNext(machine: Machine, relay: RelayClient, kind?: string) {
  const next = async () => (await relay.overview()).actions.find((action) => !kind || action.kind === kind);
  const action = await until(next, { what: 'an action' });
  await approveAsOwner(machine, action);
  return action;
}
