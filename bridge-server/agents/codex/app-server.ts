import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import * as z from 'zod';
import { SECOND } from '../../../shared/time.ts';
import { VERSION } from '../../setup/self.ts';

const PATIENCE = 10 * SECOND;

const messageSchema = z.object({
  id: z.unknown().optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

export type Ask = <T>(method: string, params: object, result: z.ZodType<T>) => Promise<T>;

/** With an `id`, it is a request that the server waits to have answered. */
export type OnNotice = (method: string, params: unknown, id?: unknown) => void;

/** Codex's dialect of JSON-RPC, over any transport. */
export function rpcClient(send: (text: string) => void, onNotice?: OnNotice) {
  const waiting = new Map<unknown, PromiseWithResolvers<unknown>>();

  const ask: Ask = async (method, params, result) => {
    const id = crypto.randomUUID();
    const answer = Promise.withResolvers();
    const timer = setTimeout(answer.reject, PATIENCE, new Error(`${method} was not answered`));
    waiting.set(id, answer);
    try {
      send(JSON.stringify({ id, method, params }));
      return result.parse(await answer.promise);
    } finally {
      clearTimeout(timer);
      waiting.delete(id);
    }
  };

  return {
    ask,
    async greet(): Promise<void> {
      await ask('initialize', { clientInfo: { name: 'bridgedeck', version: VERSION } }, z.unknown());
      send(JSON.stringify({ method: 'initialized' }));
    },
    receive(text: string): void {
      let message: z.infer<typeof messageSchema>;
      try {
        message = messageSchema.parse(JSON.parse(text));
      } catch {
        return;
      }
      const { id, method, params, result, error } = message;
      if (method) onNotice?.(method, params, id);
      else if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(result);
    },
    closed(): void {
      for (const { reject } of waiting.values()) reject(new Error('it closed without an answer'));
    },
  };
}

/** Starts a private app-server for a few questions. It is not the shared daemon, and ends with its input. */
export async function withAppServer<T>(program: string, cwd: string, talk: (ask: Ask) => Promise<T>): Promise<T> {
  const child = spawn(program, ['app-server'], { cwd, stdio: ['pipe', 'pipe', 'ignore'], timeout: 2 * PATIENCE });
  const { stdin, stdout } = child;
  if (!stdin || !stdout) throw new Error('it has no pipes');
  const client = rpcClient((text) => stdin.write(`${text}\n`));
  createInterface({ input: stdout }).on('line', client.receive);
  const ended = new Promise((resolve) => child.on('error', resolve).on('close', resolve)).then(client.closed);
  stdin.on('error', () => {});
  try {
    await client.greet();
    return await talk(client.ask);
  } finally {
    stdin.end();
    await ended;
  }
}
