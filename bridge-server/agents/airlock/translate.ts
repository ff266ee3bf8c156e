import { sameModel } from '../../../shared/sessions/models.ts';
import type { FailureSignal, Observation } from '../../../shared/sessions/observe.ts';
import { label } from '../../../shared/text.ts';
import { after, iso, SECOND } from '../../../shared/time.ts';
import type { RouterEvent } from './client.ts';
import type { RouterRoute } from './notes.ts';
import { routeFor } from './routes.ts';

export interface Routing {
  routes: RouterRoute[];
  /** The model that the conversation's own requests name. */
  asked: string;
  /** The pin before the first event. Undefined for the older shape, whose `session_model_pinned` only means start-up. */
  pinned: string | null | undefined;
}

/** Times are whole seconds. Taking the end of one keeps an answer from seeming older than the handoff that it proves. */
export function timeOf({ timestamp }: RouterEvent, now: number): string {
  return iso(Math.min(now, (timestamp ?? now) + SECOND - 1));
}

function summaryOf(event: RouterEvent): string {
  const { kind, model, from_model, to_model, target_model, status, outcome, failover_from } = event;
  const words = (name = '') => name.replaceAll('_', ' ');
  if (!kind) return `${model ?? 'Request'}${failover_from ? ` for ${failover_from}` : ''}: ${status} ${words(outcome)}`;
  const subject = from_model && to_model ? `${from_model} → ${to_model}` : (model ?? target_model);
  return subject ? `${words(kind)}: ${subject}` : words(kind);
}

export function entryOf(event: RouterEvent, now: number): Observation {
  const { kind = 'request', timestamp: _, ...data } = event;
  return { at: timeOf(event, now), event: { kind: label(kind, 60), summary: label(summaryOf(event)), data } };
}

/** A limit that the router is still working round is no failure. */
function failureIn({ kind, outcome, retry_after }: RouterEvent, at: string): Omit<FailureSignal, 'is'> | undefined {
  switch (kind ?? outcome) {
    case 'rate_limit_chain_exhausted':
    case 'rate_limit_exhausted': {
      const resets_at = retry_after ? after(at, retry_after * SECOND) : null;
      return { reason: 'rate_limit', reach: 'model', resets_at, message: 'Its whole failover chain is rate limited.' };
    }
    case 'overflow_chain_exhausted':
    case 'overflow_exhausted':
      return { reason: 'context_overflow', resets_at: null, message: 'No model in its failover chain has the room.' };
    case 'anthropic_rate_limit_passthrough':
      return { reason: 'rate_limit', resets_at: null, message: 'Anthropic answered 429, and Airlock passed it on.' };
    default:
      return undefined;
  }
}

/** A 429 that is passed through also has the outcome `completed`. */
function isAnswer({ kind, outcome, status = 0 }: RouterEvent): boolean {
  return !kind && outcome === 'completed' && status >= 200 && status < 300;
}

function contextIn({ usage, provider }: RouterEvent): number {
  const { input_tokens = 0, cache_creation_input_tokens = 0, cache_read_input_tokens = 0 } = usage ?? {};
  // An open model counts cached tokens within its input.
  return input_tokens + (provider === 'openmodel' ? 0 : cache_creation_input_tokens + cache_read_input_tokens);
}

export function modelFacts(model: string, routes: RouterRoute[]) {
  const { id, provider } = routeFor(model, routes);
  return { active_model: id, active_provider: provider };
}

/** What events mean for the conversation. Requests for other models are a subagent's or a background task's. */
export function signalsIn(events: RouterEvent[], routing: Routing, now: number): Observation[] {
  const { routes, asked } = routing;
  let { pinned } = routing;
  return events.flatMap((event): Observation[] => {
    const { kind, model, failover_from } = event;
    if (pinned !== undefined && kind === 'session_model_pinned') pinned = model ?? pinned;
    if (pinned !== undefined && kind === 'session_model_unpinned') pinned = null;
    const own = pinned ?? asked;
    if (!model || !sameModel(failover_from ?? model, own)) return [];

    const at = timeOf(event, now);
    const failure = failureIn(event, at);
    if (failure) return [{ at, facts: modelFacts(own, routes), signal: { is: 'failure', ...failure } }];
    if (!isAnswer(event)) return [];
    const context_tokens = contextIn(event);
    // The answer is credited to the model that gave it, so that a cooling root is not taken to be well again.
    const facts = { ...modelFacts(model, routes), ...(context_tokens > 0 && { context_tokens }) };
    return [{ at, facts, signal: { is: 'answer', final: false } }];
  });
}
