import type { Ending, Voice } from '../../headless/driver.ts';
import type { AgentRun } from '../../worker.ts';
import type { AppServer } from '../app-server.ts';
import { POLICY_BY_LEVEL } from '../permissions.ts';
import { answerRequests } from './approvals.ts';
import { followRefusals } from './refusals.ts';
import { observeChildren, observeTools } from './tools.ts';
import { dataUrl, requireSignIn, takeTurn, threadSchema } from './turn.ts';

export async function run(server: AppServer, job: AgentRun, voice: Voice): Promise<Ending> {
  const { cli, ask } = server;
  const { cwd, model, resume } = job;
  const {
    sandbox: { type, ...details },
    approval,
    reviewer,
  } = POLICY_BY_LEVEL[job.level];
  // Everything is named, since the config or the session may allow more than the job does.
  const config = { sandbox_workspace_write: details };
  const settings = { cwd, model, sandbox: type, approvalPolicy: approval, approvalsReviewer: reviewer, config };
  await requireSignIn(ask);
  const { thread } = await (resume
    ? ask('thread/resume', { ...settings, threadId: resume, excludeTurns: true }, threadSchema)
    : ask('thread/start', settings, threadSchema));
  await job.onSession(thread.id);
  const reported = new Set<string>();
  observeTools(cli, (observation) => {
    reported.add(observation.call_id);
    job.onTool(observation);
  });
  answerRequests(cli, job);
  observeChildren(cli, job.onChild);
  const input = [
    ...job.images.map((image) => ({ type: 'image', url: dataUrl(image) })),
    { type: 'text', text: job.prompt, text_elements: [] },
  ];
  const refusals = followRefusals(thread.path);
  const ending = await takeTurn(server, thread.id, { input }, voice);
  for (const refusal of await refusals()) if (!reported.has(refusal.call_id)) job.onTool(refusal);
  return ending;
}
