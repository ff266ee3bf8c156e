import { approve } from '../../shared/approvals/action.ts';
import { conclude } from '../../shared/handoffs/end.ts';
import { executeHandoff } from '../../shared/handoffs/execute.ts';
import { abandonLaunch } from '../../shared/handoffs/follow.ts';
import { type Case, caseOf, requireCase } from '../../shared/handoffs/handoff.ts';
import { proposeHandoff } from '../../shared/handoffs/propose.ts';
import { markLaunched } from '../../shared/handoffs/resume.ts';
import { shouldStart } from '../../shared/handoffs/schedule.ts';
import type { HandoffIndex, Sources } from '../../shared/host/ports.ts';
import { IN_PROGRESS, type Job } from '../../shared/jobs/job.ts';
import { isLimit, withStatus } from '../../shared/jobs/transitions.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Session, sessionKey } from '../../shared/sessions/session.ts';
import type { Call, Changes } from '../../shared/state.ts';
import { oneAtATime } from '../setup/timers.ts';
import type { QueueParts } from './parts.ts';
import { routeOf } from './profiles.ts';

interface Parts extends QueueParts {
  sources: Sources;
  handoffs: HandoffIndex;
  settle(): Promise<void>;
}

/** A job's session is blocked and handed off like any other. Only the last step differs: the queue resumes it. */
export function jobHandoffs({ core, table, queue, profiles, workers, sources, handoffs, settle, warn }: Parts) {
  const { state } = core;
  const triedFallback = new Set<string>();
  const keyOf = (source: string, id: string) => sessionKey({ id, source, realm: 'local' });
  const sessionOf = (job: Job) => state.session(keyOf(job.route.worker, job.session_id ?? ''));
  const requeues = () => handoffs.inFlight().filter(({ continuation }) => continuation.kind === 'requeue');

  function requeue(subject: Case, call: Call): Changes | undefined {
    const { handoff, session } = subject;
    const job = table.get(session.job?.id ?? '');
    if (handoff.stage !== 'executed' || !handoff.plan?.prepared) return undefined;
    if (!job || job.session_id !== session.id || IN_PROGRESS.includes(job.status) || job.status === 'canceled') {
      return conclude(subject, 'failed', 'Its job has moved on', call);
    }
    if (job.paused_for === 'person' && handoff.plan.unattended)
      return conclude(subject, 'failed', 'You paused its job', call);
    const { target_source: worker, target: model, instructions, continuation } = handoff;
    // A fallback's permissions are the person's own choice for that agent.
    const own = [profiles.find(job.profile, job.directory), ...profiles.fallbacksOf(job.profile, job.directory)].find(
      (profile) => profile?.worker === worker,
    );
    // The handoff was judged by how that agent is signed in, so it never turns to a key.
    const prefer_key = job.route.prefer_key && worker === job.route.worker;
    const permissions =
      own?.permissions ?? profiles.narrowed(job.route.permissions, job.profile, worker, job.directory);
    const route = { worker, model, prefer_key, permissions };
    const session_id = continuation.transfer?.session_id ?? session.id;
    queue.move(withStatus(job, 'queued', { route, session_id, background: true }), call);
    queue.followUp(job.id, instructions, call, true);
    return markLaunched(subject, keyOf(worker, session_id), null, call);
  }

  /** Listing a fallback in a profile is the person's standing consent. */
  function handOff(job: Job, session: Session, target: string, call: Call): undefined {
    if (queue.find(job.id).status !== 'paused') return;
    const byProfile = { ...call, actor: `profile:${job.profile}` };
    const { value: id, changes } = proposeHandoff(
      state,
      session,
      { target, reason: 'The profile names it as a fallback.' },
      byProfile,
      false,
    );
    core.apply(changes);
    const { action } = requireCase(state, id);
    if (action.tier !== 1)
      throw new Refusal('PASSKEY_REQUIRED', `${target} is not on a flat rate.`, 'Approve it yourself.');
    core.apply(approve(action, `profile ${job.profile}`, byProfile));
    core.apply(executeHandoff(state, id, state.action(id)?.nonce ?? '', byProfile).changes);
  }

  async function fallBack(job: Job): Promise<void> {
    const attempt = `${job.id} ${job.attempts}`;
    const fallbacks = profiles.fallbacksOf(job.profile, job.directory);
    if (!fallbacks.length || triedFallback.has(attempt) || sessionOf(job)?.status !== 'blocked') return;
    triedFallback.add(attempt);
    const routes = [profiles.require(job.profile, job.directory), ...fallbacks].map(routeOf);
    const [route] = await Promise.all([workers.firstFlatRate(routes, job.route), sources.routesReady()]);
    await core.change('relay', (call) => {
      const session = sessionOf(job);
      return route?.model && session ? handOff(job, session, route.model, call) : undefined;
    });
  }

  return {
    step: oneAtATime(async () => {
      if (state.isPaused()) return;
      for (const job of table.withStatus('paused')) {
        if (job.paused_for === 'limit' && isLimit(job.error)) await fallBack(job).catch(warn);
      }
      for (const { id, stage } of requeues()) {
        if (stage !== 'executed') continue;
        await settle();
        await core.change('relay', (call) => requeue(requireCase(state, id), call));
      }
    }),

    isHandingOff(job: Job, now: string): boolean {
      const subject = caseOf(state, state.latestHandoff(sessionOf(job)?.key ?? ''));
      if (subject?.handoff.stage !== 'scheduled') return subject?.handoff.stage === 'executed';
      return (subject.handoff.starts_at ?? now) <= now && shouldStart(subject, false, 0);
    },

    /** Reads the session's last lines, and closes what the job's end has left open there. */
    async afterAttempt(job: Job): Promise<void> {
      const known = job.mode === 'agent' && sessionOf(job);
      if (!known) return;
      await sources.refresh(known);
      await core.change('relay', (call) => {
        if (queue.find(job.id).attempts !== job.attempts) return undefined;
        const launched = requeues().find(
          ({ plan }) => plan?.launch?.session_key === known.key && plan.launch.at < job.updated_at,
        );
        const subject = caseOf(state, launched);
        return (
          subject && abandonLaunch(subject, `The job was ${job.status} before ${subject.handoff.target} answered`, call)
        );
      });
    },

    /** The blocked session of work that was cancelled needs nobody. */
    dismiss(job: Job): void {
      const session = sessionOf(job);
      if (session?.block) core.apply({ sessions: [{ ...session, dismissed: true }] });
    },
  };
}
