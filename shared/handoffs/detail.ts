import type { HandoffDetail, SessionDetail } from '../api.ts';
import type { Session } from '../sessions/session.ts';
import { viewSession } from '../sessions/view.ts';
import type { State } from '../state.ts';
import { advise } from './advice.ts';
import { type Case, caseOf, viewHandoff } from './handoff.ts';
import { routesOf } from './routes.ts';

function handoffDetail(state: State, subject: Case, mayAct: boolean, now: string): HandoffDetail {
  const view = viewHandoff(subject, now);
  const executed = view.status === 'executed';
  const command = executed ? state.resumeCommand(subject.session, subject.handoff) : null;
  return {
    ...view,
    approval_token: mayAct && view.status === 'approved' ? subject.action.nonce : null,
    resume_token: mayAct && executed ? (subject.handoff.plan?.resume_nonce ?? null) : null,
    resume_command: command?.shell ?? null,
    resume_notice: command?.notice ?? null,
  };
}

/** All that the console shows of one session. The nonces are only for a caller that may use them. */
export function sessionDetail(state: State, session: Session, mayAct: boolean, now: string): SessionDetail {
  const latest = caseOf(state, state.latestHandoff(session.key));
  return {
    session: viewSession(session, state.offers(session)),
    routes: routesOf(state, session, now),
    advice: advise(state, session, now),
    handoff: latest ? handoffDetail(state, latest, mayAct, now) : null,
    events: state.events({ categories: ['agent', 'relay'], session_key: session.key, limit: 100 }),
  };
}
