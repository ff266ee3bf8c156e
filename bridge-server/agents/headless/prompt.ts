import type { ChatMessage, CompletionRequest } from '../../../shared/jobs/completion.ts';
import type { Prompt } from './driver.ts';

/** With none, each CLI would send its own, which is about coding on this machine. */
const PLAIN_SYSTEM = 'You are a helpful assistant.';

const PORTABLE_ID = /^[\w-]{1,64}$/;

export const mustCall = ({ choice }: CompletionRequest) => choice !== 'auto' && choice !== 'none';

/** Both vendors refuse blank text and repeated or odd call ids, and neither takes up an answer that was begun. */
function repaired(messages: ChatMessage[]): ChatMessage[] {
  const used = new Set<string>();
  const renamed = new Map<string, string>();
  function rename(id: string): string {
    const name = PORTABLE_ID.test(id) && !used.has(id) ? id : `call_renamed_${used.size}`;
    used.add(name);
    renamed.set(id, name);
    return name;
  }
  const kept = messages.flatMap((message): ChatMessage[] => {
    const text = message.text.trim() ? message.text : '';
    if (message.role === 'tool') {
      return [{ ...message, call_id: renamed.get(message.call_id) ?? message.call_id, text: text || '(empty)' }];
    }
    if (message.role === 'user') return [{ ...message, text: text || (message.images.length ? '' : '(empty)') }];
    const calls = message.calls.map((call) => ({ ...call, id: rename(call.id) }));
    return text || calls.length ? [{ ...message, text, calls }] : [];
  });
  const awaitsAnswer = (kept.at(-1)?.role ?? 'assistant') !== 'assistant';
  return awaitsAnswer ? kept : [...kept, { role: 'user', text: 'Continue.', images: [] }];
}

export function promptOf(request: CompletionRequest): Prompt {
  const { choice, schema, parallel_calls } = request;
  const functions = request.functions.filter(({ name }) =>
    typeof choice === 'object' ? name === choice.name : choice !== 'none',
  );
  const system = [
    request.system.trim() ? request.system : PLAIN_SYSTEM,
    mustCall(request) && 'Respond by calling one of the functions provided, not with text.',
    functions.length > 0 && !parallel_calls && 'Call at most one function at a time.',
    schema && `Give your answer as JSON alone, with no code fence, valid under this schema: ${JSON.stringify(schema)}`,
  ];
  return {
    ...request,
    functions,
    system: system.filter(Boolean).join('\n\n'),
    messages: repaired(request.messages),
    // Both APIs enforce only a schema whose objects are closed.
    schema: schema?.additionalProperties === false ? schema : undefined,
    enforce: true,
  };
}
