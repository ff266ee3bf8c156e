import { abandonLaunch } from '../../shared/handoffs/follow.ts';
import { openCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { markLaunched } from '../../shared/handoffs/resume.ts';
import type { Recorder } from '../../shared/host/recorder.ts';
import { Refusal } from '../../shared/refusal.ts';
import { type Identity, sessionKey } from '../../shared/sessions/session.ts';
import type { Call } from '../../shared/state.ts';
import { label } from '../../shared/text.ts';
import type { Ingest, IngestEvent } from '../agents/generic/contract.ts';
import { GENERIC } from '../agents/generic/index.ts';
import { translateIngest } from '../agents/generic/translate.ts';
import { type Core, callBy } from '../store/core.ts';

const SESSIONS_PER_REALM = 1000;

/** Takes the reports of agents that the relay does not watch, and tells them of their handoffs. */
export function createReports(core: Core, record: Recorder) {
  const { state } = core;
  const latestOfRealm = new Map<string, string>();
  const inRealm = (realm: string) => state.sessions().filter((session) => session.realm === realm);

  /** A report that names no session belongs to the one that reported last. */
  function identify(realm: string, id: string | null | undefined): Identity {
    const latest = () => inRealm(realm).sort((a, b) => b.updated_at.localeCompare(a.updated_at))[0]?.id;
    return { id: id ?? latestOfRealm.get(realm) ?? latest() ?? 'default', source: GENERIC, realm };
  }

  function requireRoom(identity: Identity): void {
    if (state.session(sessionKey(identity))) return;
    if (inRealm(identity.realm).filter(({ status }) => status !== 'ended').length < SESSIONS_PER_REALM) return;
    const message = `The limit of ${SESSIONS_PER_REALM} open reported sessions is reached.`;
    throw new Refusal('TOO_MANY', message, 'End sessions with the event kind "ended", or reuse a session_id.');
  }

  /** The handoff that the agent should act on. */
  function executedCase(key: string, now: string) {
    const open = openCase(state, key, now);
    return open?.handoff.stage === 'executed' || open?.handoff.stage === 'launched' ? open : undefined;
  }

  function pickup(key: string, now: string) {
    const open = executedCase(key, now);
    if (!open) return null;
    const { id, from, target, instructions } = open.handoff;
    return { id, status: statusOf(open, now), from, target, instructions };
  }

  /** Gives the model that the agent is on from now, if the event starts a handoff. */
  function reportBack(key: string, event: IngestEvent, call: Call): string | undefined {
    if (event.kind !== 'handoff_started' && event.kind !== 'handoff_failed') return undefined;
    const open = executedCase(key, call.now);
    if (!open || (event.handoff_id && event.handoff_id !== open.handoff.id)) {
      const hint = 'Report only on the handoff that the last answer from ingest named.';
      throw new Refusal('HANDOFF_NOT_FOUND', 'This session has no such executed handoff.', hint);
    }
    if (event.kind === 'handoff_failed') {
      core.apply(abandonLaunch(open, `The agent could not switch: ${label(event.summary ?? 'no reason given')}`, call));
      return undefined;
    }
    if (open.handoff.stage === 'executed') core.apply(markLaunched(open, key, null, call));
    return open.handoff.target;
  }

  return {
    ingest: (realm: string, document: Ingest) =>
      core.journal.transact(() => {
        const call = callBy(realm);
        const { event } = document;
        const identity = identify(realm, document.state?.session_id ?? event?.session_id);
        const key = sessionKey(identity);
        requireRoom(identity);
        const model = event && reportBack(key, event, call);
        const reported = event && model ? { ...document, event: { ...event, model: event.model ?? model } } : document;
        core.apply(record(identity, { observations: translateIngest(reported, call.now) }, call.now));
        // A test must not draw the next unnamed report away from a real agent.
        if (!state.session(key)?.rehearsal) latestOfRealm.set(realm, identity.id);
        return { ok: true, session_id: identity.id, handoff: pickup(key, call.now) };
      }),

    async awaitHandoff(realm: string, id: string | undefined, seconds: number, signal: AbortSignal) {
      const identity = identify(realm, id);
      const handoff = () => pickup(sessionKey(identity), callBy(realm).now);
      await core.journal.waitWhile(() => !handoff(), seconds, signal);
      return { ok: true, session_id: identity.id, handoff: handoff() };
    },
  };
}
