import * as z from 'zod';
import type { Observation } from '../../../shared/sessions/observe.ts';
import { label } from '../../../shared/text.ts';
import { type Translator, timeOf } from '../tail.ts';
import { taskIn } from '../task.ts';
import { classifyFailure } from './failure.ts';
import { coversAccount, type Limits, windowsOf } from './limits.ts';
import { type Event, type Item, type Line, parseLine, type TurnContext } from './lines.ts';
import { describePolicy, policyOf } from './permissions.ts';

type Seen = Omit<Observation, 'at'>;

const askedAt = (asked_at: string | null) => ({ native: { asked_at } });

const shellCall = z.object({ cmd: z.string() });

function subjectOf({ arguments: json, input }: Item): string {
  try {
    return input ?? shellCall.parse(JSON.parse(json ?? '')).cmd;
  } catch {
    return json ?? '';
  }
}

function fromItem(item: Item, at: string): Seen | undefined {
  const signal = { is: 'answer', final: false } as const;
  if (item.type.endsWith('_output')) return { signal: { is: 'working' }, facts: askedAt(at) };
  if (item.type === 'reasoning' || item.role === 'assistant') return { signal, facts: askedAt(at) };
  if (!item.type.endsWith('_call')) return undefined;
  const summary = label([item.name ?? item.type, subjectOf(item)].filter(Boolean).join(': '));
  return { signal, facts: askedAt(null), event: { kind: 'tool_call', summary } };
}

export function rolloutTranslator(hadTask: boolean): Translator {
  let hasTask = hadTask;
  let turn: { window?: number | null; planning?: boolean; limits?: Limits } = {};
  let hasAnswered = false;

  function fromPrompt(text: string): Seen {
    const facts = taskIn(text, hasTask);
    hasTask ||= Boolean(facts.task);
    return { facts, signal: { is: 'prompt' }, event: { kind: 'prompt', summary: label(text, 500) } };
  }

  function fromContext(context: TurnContext): Seen {
    const policy = policyOf(context, turn.planning ?? false);
    return {
      facts: {
        active_model: context.model,
        permission_mode: describePolicy(policy),
        native: { policy, comp_hash: context.comp_hash ?? null },
        ...(context.cwd && { workdir: context.cwd }),
        ...(turn.window && { context_window: turn.window }),
      },
    };
  }

  function fromCount({ info, rate_limits: limits }: Extract<Event, { type: 'token_count' }>): Seen {
    // Without a new answer the count is an old one, or after an overflow the window's size.
    const context_tokens = hasAnswered && info?.last_token_usage.total_tokens;
    hasAnswered = false;
    turn.limits = limits ?? undefined;
    const usage = limits && coversAccount(limits) ? windowsOf(limits) : [];
    return { ...(context_tokens && { facts: { context_tokens } }), ...(usage.length && { usage }) };
  }

  function fromEnd({ error, last_agent_message: answer }: Extract<Event, { type: 'task_complete' }>, at: string): Seen {
    if (error) {
      const signal = classifyFailure(error, turn.limits, at);
      return { signal, event: { kind: 'failure', summary: signal.message, data: { failure: signal.reason } } };
    }
    return {
      signal: { is: 'idle' },
      ...(answer && { event: { kind: 'turn_completed', summary: label(answer, 500) } }),
    };
  }

  function fromEvent(event: Event, at: string): Seen {
    switch (event.type) {
      case 'task_started':
        turn = { window: event.model_context_window, planning: event.collaboration_mode_kind === 'plan' };
        hasAnswered = false;
        return { signal: { is: 'prompt' }, facts: askedAt(at) };
      case 'user_message':
        return fromPrompt(event.message);
      case 'item_completed':
        return fromPrompt(event.item.content.flatMap(({ text }) => text ?? []).join('\n'));
      case 'token_count':
        return fromCount(event);
      case 'task_complete':
        return fromEnd(event, at);
      case 'turn_aborted':
        return { signal: { is: 'idle' }, event: { kind: 'interrupted', summary: 'Interrupted' } };
    }
  }

  function see(line: Line, at: string): Seen | undefined {
    switch (line.type) {
      case 'event_msg':
        return fromEvent(line.payload, at);
      case 'response_item':
        return fromItem(line.payload, at);
      case 'turn_context':
        return fromContext(line.payload);
      case 'compacted':
        hasAnswered = false;
        return {
          facts: { context_tokens: null },
          signal: { is: 'compacted' },
          event: { kind: 'compacted', summary: 'The conversation was compacted' },
        };
    }
  }

  return (raw, fallbackTime) => {
    const line = parseLine(raw);
    if (!line) return undefined;
    const at = timeOf(line.timestamp, fallbackTime);
    const seen = see(line, at);
    hasAnswered ||= seen?.signal?.is === 'answer';
    return seen && { at, ...seen };
  };
}
