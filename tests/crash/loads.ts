import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionView } from '../../shared/api.ts';
import type { JobView } from '../../shared/jobs/api.ts';
import { FINISHED } from '../../shared/jobs/job.ts';
import type { RunView } from '../../shared/workflows/run.ts';
import { Transcript } from '../console/transcript.ts';
import type { Machine } from '../rig/machine.ts';
import { approveAsOwner } from '../rig/owner.ts';
import { detailOf } from '../rig/proposals.ts';
import type { RelayClient } from '../rig/relay.ts';
import { RUNS, TEMPLATES } from '../rig/workflows.ts';
import type { Witness } from './witness.ts';

export interface Stage {
  machine: Machine;
  witness: Witness;
  /** Sends a request, and after a crash sends it again to the next relay, as a careful client would. */
  send<T>(request: (relay: RelayClient) => Promise<T>): Promise<T>;
}

/** One piece of work from start to end, however many crashes come between. `name` is new each time. */
export type Load = (stage: Stage, name: string) => Promise<void>;

export const PROJECT = 'Shop';

const JOBS = '/v1/bridge/jobs';
const DECISION = `events WHERE category = 'decision' AND kind = ? AND data ->> 'action_id' = ?`;

async function post<T>({ send }: Stage, path: string, body: object, key?: string): Promise<T> {
  const answer = await send((relay) => relay.post<T>(path, body, { headers: key ? { 'Idempotency-Key': key } : {} }));
  if (answer.status >= 300) throw new Error(`${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
  return answer.body;
}

async function poll<T>({ send }: Stage, probe: (relay: RelayClient) => Promise<T | false | undefined>): Promise<T> {
  for (; ; await sleep(100)) {
    const found = await send(probe);
    if (found) return found;
  }
}

const pending = async (relay: RelayClient) =>
  (await relay.get<{ actions: ActionView[] }>('/relay/api/actions')).body.actions;

/** A refusal is in order: the first try may have got through, or the asking job may have been interrupted. */
async function approve({ machine, witness, send }: Stage, action: ActionView): Promise<void> {
  const { status } = await send(() => approveAsOwner(machine, action));
  if (status === 200) witness.acknowledged('approval', DECISION, 'approved', action.id);
}

/** Where a request has no key to be repeated by, each try is one of its own. */
const nameOfTry = (name: string) => `${name}-${crypto.randomUUID().slice(0, 8)}`;

async function callTool<T>(relay: RelayClient, tool: string, input: object): Promise<T> {
  const answer = await relay.tool<T>(tool, input);
  if (answer.error) throw new Error(`${tool} was refused: ${answer.error.message}`);
  return answer;
}

const report: Load = async ({ send, witness }, name) => {
  await send(async (relay) => {
    const kind = nameOfTry(name);
    await relay.ingest({ event: { session_id: 'reporter', kind } });
    witness.acknowledged('report', `events WHERE (session_key, category, kind) = ('claim:reporter', 'agent', ?)`, kind);
  });
  await sleep(40);
};

const addTask: Load = async ({ send, witness }, name) => {
  await send(async (relay) => {
    const title = nameOfTry(name);
    await callTool(relay, 'bridge_task', { project: PROJECT, title, status: 'done' });
    witness.acknowledged('task', `deck_entries WHERE kind = 'task' AND doc ->> 'title' = ?`, title);
  });
  await sleep(400);
};

const runAction: Load = async (stage, name) => {
  const call = (relay: RelayClient, input: object) =>
    callTool<{ action_id: string; status: string }>(relay, 'bridge_request_action', input);
  const { action_id } = await stage.send((relay) =>
    call(relay, { action: 'ship', parameters: { task: nameOfTry(name) } }),
  );
  stage.witness.acknowledged('request', 'actions WHERE id = ?', action_id);
  await poll(stage, async (relay) =>
    ['succeeded', 'failed'].includes((await call(relay, { action_id, wait_seconds: 2 })).status),
  );
};

const handOff: Load = async (stage) => {
  const { machine, witness, send } = stage;
  const { key } = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'Started.').overload();
  const action = await poll(stage, async (relay) => (await pending(relay)).find((each) => each.session_key === key));
  const path = `/relay/api/handoffs/${action.id}`;
  await approve(stage, action);
  const approved = await send((relay) => detailOf(relay, key));
  await post(stage, `${path}/execute`, { approval_token: approved.handoff?.approval_token });
  witness.acknowledged('execution', DECISION, 'executed', action.id);
  const { handoff } = await send((relay) => detailOf(relay, key));
  const { status } = await send((relay) => relay.post(`${path}/resume`, { resume_token: handoff?.resume_token }));
  if (status === 200) witness.acknowledged('resume', DECISION, 'resume_requested', action.id);
  await post(stage, '/relay/api/session/dismiss', { key });
};

const answerPrompts: Load = async (stage) => {
  for (const action of await stage.send(pending)) if (action.kind !== 'handoff') await approve(stage, action);
  await sleep(100);
};

const runJob =
  (profile: string): Load =>
  async (stage, name) => {
    const prompt = `Run ${name}`;
    const { id } = await post<JobView>(stage, JOBS, { prompt, profile }, name);
    stage.witness.acknowledged('job', `jobs WHERE id = ?`, id);
    const { status, error } = await poll(stage, async (relay) => {
      const { body } = await relay.get<JobView>(`${JOBS}/${id}/result?wait_seconds=2`);
      return FINISHED.includes(body.status) && body;
    });
    if (status === 'succeeded') stage.witness.acknowledged('answer', `jobs WHERE id = ? AND status = 'succeeded'`, id);
    else if (status !== 'interrupted') throw new Error(`${id} is ${status}: ${error?.message}`);
  };

const runWorkflow: Load = async (stage, name) => {
  const step = (id: string, profile: string) => ({
    id,
    profile,
    mode: 'inference',
    prompt: `Answer {{input.task}}-${id}`,
  });
  const steps = [step('draft', 'codex'), { ...step('review', 'claude'), approval: true }];
  await post(stage, TEMPLATES, { id: 'review', inputs: ['task'], steps });
  const { id } = await post<RunView>(stage, RUNS, { templateId: 'review', inputs: { task: name } }, name);
  stage.witness.acknowledged('run', 'runs WHERE id = ?', id);
  const run = await poll(stage, async (relay) => {
    const { body } = await relay.get<RunView>(`${RUNS}/${id}`);
    return ['succeeded', 'failed'].includes(body.status) && body;
  });
  const failed = run.steps.find(({ status }) => !['succeeded', 'interrupted', 'waiting'].includes(status));
  if (failed) throw new Error(`The step ${failed.id} of ${id} is ${failed.status}: ${failed.error}`);
};

export const LOADS: Load[] = [
  report,
  report,
  addTask,
  runAction,
  handOff,
  runJob('claude'),
  runJob('codex'),
  runWorkflow,
];

/** These serve the others, so they stop last. */
export const HELPERS: Load[] = [answerPrompts];
