import type { Answer, CompletionRequest } from '../../shared/jobs/completion.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function callFault({ functions, choice }: CompletionRequest, { calls }: Answer): string | undefined {
  const forced = typeof choice === 'object' ? choice.name : undefined;
  if (forced && !calls.length) return `The model did not call ${forced}, which tool_choice demands.`;
  if (choice === 'required' && !calls.length) return 'The model called no function, though tool_choice demands one.';
  const allowed = forced ? [forced] : choice === 'none' ? [] : functions.map(({ name }) => name);
  const stray = calls.find(({ name }) => !allowed.includes(name));
  if (stray) return `The model called ${stray.name}, which the request does not allow.`;
  const broken = calls.find((call) => parsed(call.arguments) === undefined);
  return broken && `The model's arguments for ${broken.name} are not JSON.`;
}

async function formatFault({ schema }: CompletionRequest, answer: Answer): Promise<string | undefined> {
  if (!schema || answer.calls.length) return undefined;
  const value = parsed(answer.text);
  if (value === undefined) {
    return `The answer is not JSON${answer.finish_reason === 'length' ? ', as it was cut at max_tokens' : ''}.`;
  }
  const fault = (await import('./json-schema.ts')).mismatch(value, schema);
  return fault && `The answer does not match response_format. ${fault}`;
}

/** Both CLIs report success for an answer that lacks a demanded call or is not the JSON that was asked for. */
export async function requireFitting(request: CompletionRequest, answer: Answer): Promise<void> {
  const fault = callFault(request, answer) ?? (await formatFault(request, answer));
  if (fault) throw new Refusal('INVALID_ANSWER', label(fault, 500), 'Ask again, or use another model.');
}
