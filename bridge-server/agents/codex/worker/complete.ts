import * as z from 'zod';
import type { ChatMessage, FunctionCall } from '../../../../shared/jobs/completion.ts';
import type { Ending, Prompt, Voice } from '../../headless/driver.ts';
import type { AppServer } from '../app-server.ts';
import { isolatedThread } from './isolation.ts';
import { dataUrl, notice, requireSignIn, takeTurn, threadSchema, usageSchema } from './turn.ts';

const callSchema = z.object({
  type: z.literal('function_call'),
  call_id: z.string(),
  name: z.string(),
  arguments: z.string(),
});

function itemsOf(message: ChatMessage): object[] {
  const { role, text } = message;
  if (role === 'tool') return [{ type: 'function_call_output', call_id: message.call_id, output: text }];
  const words = text ? [{ type: role === 'user' ? 'input_text' : 'output_text', text }] : [];
  if (role === 'user') {
    const images = message.images.map((image) => ({ type: 'input_image', image_url: dataUrl(image) }));
    return [{ type: 'message', role, content: [...images, ...words] }];
  }
  const calls = message.calls.map(({ id, ...call }) => ({ type: 'function_call', call_id: id, ...call }));
  return text ? [{ type: 'message', role, content: words }, ...calls] : calls;
}

/** Settles at the end of the model's first response. Codex would go on to wait for the results of its calls. */
function firstResponse({ cli }: AppServer, history: ChatMessage[]): Promise<Ending> {
  const { promise, resolve } = Promise.withResolvers<Ending>();
  // The history is echoed in the same form.
  const old = new Set(history.flatMap((message) => (message.role === 'tool' ? message.call_id : [])));
  const calls: FunctionCall[] = [];
  cli.on(notice('rawResponseItem/completed', { item: callSchema }), ({ params: { item } }) => {
    if (!old.delete(item.call_id)) calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
  });
  cli.on(notice('rawResponse/completed', { usage: usageSchema.nullable().catch(null) }), ({ params: { usage } }) =>
    resolve({ calls, usage }),
  );
  return promise;
}

export async function complete(server: AppServer, prompt: Prompt, voice: Voice, model: string | null): Promise<Ending> {
  const { ask } = server;
  const { system, functions, messages, schema, enforce, effort } = prompt;
  const [isolation] = await Promise.all([isolatedThread(ask), requireSignIn(ask)]);
  const dynamicTools = functions.map(({ parameters, ...named }) => ({
    type: 'function',
    ...named,
    inputSchema: parameters,
  }));
  const { thread, model: chosen } = await ask(
    'thread/start',
    { ...isolation, model, baseInstructions: system, dynamicTools, experimentalRawEvents: true },
    threadSchema.extend({ model: z.string().optional() }),
  );
  if (chosen) voice.isModel?.(chosen);
  const response = firstResponse(server, messages);
  // As a turn's input, "$skill" in the last message would be expanded.
  await ask('thread/inject_items', { threadId: thread.id, items: messages.flatMap(itemsOf) }, z.unknown());
  const turn = { input: [], effort, outputSchema: enforce ? schema : undefined };
  return Promise.race([response, takeTurn(server, thread.id, turn, voice)]);
}
