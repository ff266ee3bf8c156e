import type { CompletionRequest } from '../../shared/jobs/completion.ts';
import type { JobSpec } from '../jobs/queue.ts';
import { type ChatBody, chatBody } from './chat-body.ts';
import { historyOf, invalid } from './history.ts';

const EFFORTS = new Map<unknown, CompletionRequest['effort']>([
  ['none', 'low'],
  ['minimal', 'low'],
  ['low', 'low'],
  ['medium', 'medium'],
  ['high', 'high'],
  ['xhigh', 'high'],
]);
const FOR_COMPLETIONS = ['max_tokens', 'max_completion_tokens', 'stop', 'reasoning_effort'];

function functionsOf({ tools, tool_choice }: ChatBody): Pick<CompletionRequest, 'functions' | 'choice'> {
  const functions = (tools ?? []).map(({ function: { name, description, parameters } }) => ({
    name,
    description: description ?? '',
    parameters: { type: 'object', properties: {}, ...parameters },
  }));
  const names = functions.map(({ name }) => name);
  const twice = names.findIndex((name, at) => names.indexOf(name) < at);
  if (twice >= 0) throw invalid(`tools.${twice}.function.name`, 'Two tools have this name.', 'Rename one.');

  function declared({ function: { name } }: { function: { name: string } }): string {
    if (names.includes(name)) return name;
    throw invalid('tool_choice', `No tool is named "${name}".`, 'Add it to "tools".');
  }
  function among(allowed: string[], choice: 'auto' | 'required' | 'none') {
    if (allowed.length) return { functions: functions.filter(({ name }) => allowed.includes(name)), choice };
    if (choice === 'required') throw invalid('tool_choice', 'There is no tool to call.', 'Send "tools".');
    return { functions: [], choice: 'none' as const };
  }

  const choice = tool_choice ?? 'auto';
  if (typeof choice === 'string') return among(names, choice);
  if (choice.type === 'function') return { functions, choice: { name: declared(choice) } };
  return among(choice.allowed_tools.tools.map(declared), choice.allowed_tools.mode);
}

function schemaOf({ response_format: format }: ChatBody): CompletionRequest['schema'] {
  if (!format || format.type === 'text') return undefined;
  return (format.type === 'json_schema' && format.json_schema.schema) || { type: 'object' };
}

/** Apart from the other checks, so that only a request with a schema waits for the validator to load. */
export async function requireUsableSchema(body: ChatBody): Promise<void> {
  const schema = schemaOf(body);
  const fault = schema && (await import('../jobs/json-schema.ts')).schemaFault(schema);
  if (fault) throw invalid('response_format.json_schema.schema', fault, 'Send a JSON Schema that is whole in itself.');
}

/** A native or a host job takes one text, so a history is written out in it. */
function promptOf({ system, messages }: CompletionRequest): string {
  const turns = messages.map(({ role, text }) => (messages.length > 1 ? `<${role}>\n${text}\n</${role}>` : text));
  return [system, ...turns].filter(Boolean).join('\n\n');
}

export function jobInput(body: ChatBody): Pick<JobSpec, 'request' | 'prompt' | 'images'> {
  const request: CompletionRequest = {
    ...historyOf(body.messages),
    ...functionsOf(body),
    parallel_calls: body.parallel_tool_calls ?? true,
    schema: schemaOf(body),
    max_tokens: body.max_completion_tokens ?? body.max_tokens ?? undefined,
    stop: body.stop?.filter(Boolean) ?? [],
    effort: EFFORTS.get(body.reasoning_effort),
  };
  const { execution } = body.bridge;
  if (execution === 'inference') return { request };

  const unfit = (field: string) =>
    invalid(field, `The execution "${execution}" cannot take this.`, 'Leave it out, or use "inference".');
  const images = request.messages.flatMap((message) => (message.role === 'user' ? message.images : []));
  if (request.choice !== 'none') throw unfit('tools');
  if (request.schema) throw unfit('response_format');
  if (images.length && execution === 'channel') throw unfit('messages.content.image_url');
  return { prompt: promptOf(request), images };
}

/** The fields that were sent and have no effect. */
export function ignoredFields(body: ChatBody): string[] {
  const without = [
    ...(body.bridge.execution === 'inference' ? [] : FOR_COMPLETIONS),
    ...(EFFORTS.has(body.reasoning_effort) ? [] : ['reasoning_effort']),
  ];
  const isIgnored = (field: string) => !Object.hasOwn(chatBody.shape, field) || without.includes(field);
  return Object.keys(body).filter((field) => (body[field] ?? null) !== null && isIgnored(field));
}
