import { sameModel } from '../sessions/models.ts';
import { FAILURE_WORDS, type Session } from '../sessions/session.ts';
import { type Call, type Changes, merge, type State } from '../state.ts';
import { conclude, supersede, UNWANTED, unfence } from './end.ts';
import { type Case, forkKey, isUnderway, type Launch, statusOf } from './handoff.ts';
import { markLaunched } from './resume.ts';

/** Why a handoff that has not started is no longer wanted. */
function whyMoot({ handoff, session }: Case): string | undefined {
  if (session.dismissed) return UNWANTED.dismissed;
  if (session.status === 'ended' && handoff.continuation.kind === 'notify') return 'The session ended';
  const { transfer } = handoff.continuation;
  if (handoff.block_since !== null && !session.block) return 'The session recovered by itself';
  if (transfer && transfer.progress !== session.progress) return 'The session moved on after its conversation was read';
  if (transfer && transfer.permission_mode !== session.permission_mode) return "The session's permissions changed";
  if (handoff.block_since === null || !session.block) return undefined;
  return session.block.since === handoff.block_since ? undefined : 'The session has met another error';
}

/** A fork carries the old answers along, so only what is newer than the plan counts. */
function answerSince(session: Session, since: string): Session['last_answer'] {
  return session.last_answer && session.last_answer.at >= since ? session.last_answer : null;
}

function verify(subject: Case, successor: Session, call: Call): Changes {
  const handoff = { ...subject.handoff, successor: successor.key };
  return conclude({ ...subject, handoff }, 'verified', `${handoff.target} answered`, call);
}

function followLaunch(state: State, subject: Case, launch: Launch, executedAt: string, call: Call) {
  const successor = state.session(launch.session_key);
  if (!successor) return undefined;
  // The history that a transfer wrote is not read again, so the task comes from the old session.
  if (successor.task === null && subject.session.task)
    return { sessions: [{ ...successor, task: subject.session.task }] };
  const fail = (why: string) =>
    conclude({ ...subject, handoff: { ...subject.handoff, successor: successor.key } }, 'failed', why, call);
  // A fork that the person started by hand may have answered before the relay saw it start.
  const since = successor.key === subject.session.key ? launch.at : executedAt;
  const answer = answerSince(successor, since);
  const { target } = subject.handoff;
  if (answer) {
    return sameModel(answer.model, target)
      ? verify(subject, successor, call)
      : fail(`${answer.model ?? 'Another model'} answered instead of ${target}`);
  }
  const { block } = successor;
  return block && block.last_failed_at >= since
    ? fail(`${target} failed too: ${FAILURE_WORDS[block.reason]}`)
    : undefined;
}

/** The next step that the sessions' state calls for, if any. */
export function followHandoff(state: State, subject: Case, call: Call): Changes | undefined {
  const { handoff, session } = subject;
  const { plan } = handoff;
  const status = statusOf(subject, call.now);
  if (status === 'launched' && plan?.launch) return followLaunch(state, subject, plan.launch, plan.executed_at, call);
  if (status === 'executed' && plan) {
    // The person may have pasted the resume command instead of pressing Resume.
    const fork = state.session(forkKey(handoff) ?? '');
    if (fork) return markLaunched(subject, fork.key, null, call);
    const answer = answerSince(session, plan.executed_at);
    if (answer && sameModel(answer.model, handoff.target)) return verify(subject, session, call);
  } else if (!isUnderway(status)) return undefined;
  const why = whyMoot(subject);
  return why ? supersede(subject, why, call) : undefined;
}

/** Codex names its forks itself. The first on the target model takes the place of the id that was planned. */
export function adoptFork(state: State, subject: Case, fork: Session): Changes | undefined {
  const { handoff, session } = subject;
  const { plan, stage } = handoff;
  const planned = forkKey(handoff);
  if (!plan || !planned || (stage !== 'executed' && stage !== 'launched') || state.session(planned)) return undefined;
  const { kind, transfer } = handoff.continuation;
  const awaitsFork = kind === 'launch' && !transfer && (!plan.launch || plan.launch.session_key === planned);
  const isNew = (fork.forked_from?.at ?? '') >= plan.executed_at;
  if (!awaitsFork || !isNew || !sameModel(fork.active_model, handoff.target)) return undefined;
  const launch = plan.launch && { ...plan.launch, session_key: fork.key };
  return {
    handoffs: [{ ...handoff, plan: { ...plan, fork_id: fork.id, launch } }],
    sessions: session.continued_in === planned ? [{ ...session, continued_in: fork.key }] : [],
  };
}

/** The agent is gone without an answer. A session that was fenced for it may work again. */
export function abandonLaunch(subject: Case, why: string, call: Call): Changes {
  const { session } = subject;
  const released = session.continued_in ? { sessions: [unfence(session, call.now)] } : {};
  return merge(conclude(subject, 'failed', why, call), released);
}
