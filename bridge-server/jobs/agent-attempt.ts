import { withoutSecrets } from '../../shared/conversation/redact.ts';
import type { Attempt, Ending, Job } from '../../shared/jobs/job.ts';
import { promptOf } from '../../shared/jobs/prompt.ts';
import type { PermissionPrompt } from '../../shared/permissions/prompt.ts';
import type { Signal } from '../../shared/sessions/observe.ts';
import { type Session, sessionKey } from '../../shared/sessions/session.ts';
import type { Call } from '../../shared/state.ts';
import { MINUTE } from '../../shared/time.ts';
import type { AgentRun, CompletionRun, RunResult } from '../agents/worker.ts';
import type { QueueParts } from './parts.ts';
import { workingDirectory } from './worktree.ts';

/** Changes what is known of an attempt, unless it has ended. */
export function noteOn(
  { core, queue }: QueueParts,
  { job_id, fence, worker }: Attempt,
  change: (job: Job, attempt: Attempt, call: Call) => void,
): Promise<void> {
  return core.change(worker, (call) => {
    const { job, attempt } = queue.current(job_id, fence) ?? {};
    if (job && attempt) change(job, attempt, call);
    return undefined;
  });
}

/** One attempt of a native job. `stop` ends it with that ending. */
export async function runAgent(
  parts: QueueParts,
  job: Job,
  attempt: Attempt,
  common: Omit<CompletionRun, 'request'>,
  stop: (ending: Ending) => void,
): Promise<RunResult> {
  const { core, table, queue, workers, warn } = parts;
  const note = (change: Parameters<typeof noteOn>[2]) => noteOn(parts, attempt, change);
  const messages = table.messages(job.id);
  const { worker: source, permissions: level } = job.route;
  const cwd = await workingDirectory(job, parts.worktrees);
  let delivered: Promise<void> | undefined;
  // Until the model has been called, the session may not be on disk and its prompt may be lost.
  function markDelivered(): Promise<void> {
    delivered ??= note((now, { session_id }) => {
      queue.markDelivered(job.id, messages.length);
      table.put({ ...now, session_id });
    }).catch(warn);
    return delivered;
  }

  /** A headless CLI leaves no trace of waiting in its files. */
  const tell = (session: Session, signal: Signal) =>
    core.change(source, ({ now }) => parts.record(session, { observations: [{ at: now, signal }] }, now));

  async function ask(prompt: PermissionPrompt) {
    const session = core.state.session(
      sessionKey({ id: table.attempt(job)?.session_id ?? '', source, realm: 'local' }),
    );
    if (!session) return null;
    const patience = parts.profiles.require(job.profile).permission_wait_minutes * MINUTE;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), patience);
    try {
      await tell(session, { is: 'waiting', detail: `permission to use ${prompt.tool}` });
      const verdict = await parts.askPermission(session, prompt, AbortSignal.any([common.signal, late.signal]));
      await tell(session, { is: 'working' });
      return verdict;
    } finally {
      clearTimeout(timer);
    }
  }

  let denied: string | undefined;
  async function mayUse(prompt: PermissionPrompt | undefined): Promise<boolean> {
    const verdict = prompt && (await ask(prompt));
    if (verdict && !verdict.allow) denied = prompt.tool;
    if (verdict) return verdict.allow;
    // Nobody has said no, so the agent must not work around it.
    const message = `Its request to use ${prompt?.tool ?? 'a tool'} went unanswered, or could not be shown whole. Resume the job to be asked again.`;
    stop({ is: 'needs_you', error: { code: 'PERMISSION_UNANSWERED', message } });
    return new Promise(() => {});
  }

  const run: AgentRun = {
    ...common,
    cwd,
    level,
    prompt: promptOf(job, messages),
    images: job.session_id ? [] : (table.bulk(job.id, 'images') ?? []),
    resume: job.session_id,
    onText(text) {
      markDelivered();
      common.onText(text);
    },
    onSession: (id) =>
      note((_, now, call) => {
        table.putAttempt({ ...now, session_id: id });
        const facts = { job: { id: job.id, client: job.client }, task: job.title, workdir: cwd };
        core.apply(parts.record({ id, source, realm: 'local' }, { observations: [{ at: call.now, facts }] }, call.now));
      }),
    onTool(used) {
      markDelivered();
      const summary = `${used.tool} ${used.status}: ${used.command ?? used.files?.[0]?.path ?? ''}`;
      note((now, _, call) => queue.observe(now, call, 'tool', summary, used)).catch(warn);
    },
    onChild: (task) =>
      void note((now, { children, ...rest }, call) => {
        table.putAttempt({
          ...rest,
          children: [
            ...children.filter(({ id }) => id !== task.id),
            { ...task, description: withoutSecrets(task.description) },
          ],
        });
        queue.observe(now, call, 'child', `${task.description}: ${task.status}`, task);
      }).catch(warn),
    mayUse,
  };
  const result = await (await workers.load(source)).run(run);
  await markDelivered();
  return denied && 'answer' in result ? { ...result, denied } : result;
}
