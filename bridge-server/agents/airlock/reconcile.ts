import type { Observation, Report, Signal } from '../../../shared/sessions/observe.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { after, SECOND } from '../../../shared/time.ts';
import { airlockNotes } from './notes.ts';
import { ACCOUNT } from './routes.ts';
import { modelFacts } from './translate.ts';

/** Claude Code sees the end of what the router saw, so it only adds to a block that the router raised. */
function besideRouter(signal: Signal | undefined, at: string, session: Session, overcome: boolean): Signal | undefined {
  const { block, last_answer } = session;
  if (signal?.is === 'answer') {
    return block && at > block.last_failed_at ? signal : { is: signal.final ? 'idle' : 'working' };
  }
  // The prompt that met the limit may be read after the limit.
  if (signal?.is === 'prompt' && block && at <= block.last_failed_at) return undefined;
  if (signal?.is !== 'failure') return signal;
  // The router's times are whole seconds.
  const isOld = at < (airlockNotes(session).router?.since ?? '') || after(at, SECOND) < (last_answer?.at ?? '');
  if (overcome || isOld) return undefined;
  if (!block) return signal;
  return { ...signal, reason: block.reason, reach: signal.reach === 'model' ? 'model' : block.reach };
}

/**
 * Fits what Claude Code's files say to a session under Airlock. Claude Code believes that it talks to Anthropic, and
 * knows nothing of a pin or a failover. While its router answers (`routed`), the router says which model is at work.
 */
export function reconcile(report: Report, session: Session, routed: boolean): Report {
  const { routes } = airlockNotes(session);
  const lastAnswer = report.observations.findLastIndex(({ signal }) => signal?.is === 'answer');
  const observations = report.observations.map(({ usage: _usage, ...seen }, place): Observation => {
    const { at, signal } = seen;
    const { active_model: model, active_provider: _, context_window: __, ...others } = seen.facts ?? {};
    const facts = { ...others, account: ACCOUNT };
    if (model && !routed) return { ...seen, facts: { ...facts, ...modelFacts(model, routes) } };
    if (!routed) return { ...seen, facts };
    if (model && signal?.is !== 'answer') facts.native = { ...facts.native, asked: { model, at } };
    return { ...seen, facts, signal: besideRouter(signal, at, session, place < lastAnswer) };
  });
  return { ...report, observations };
}
