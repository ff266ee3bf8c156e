import * as z from 'zod';
import { HOUR, SECOND } from '../../../shared/time.ts';
import { VERSION } from '../../setup/self.ts';
import { briefly, type Launch, startCli } from '../headless/cli.ts';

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
export function rpcClient(send: (message: object) => void, onNotice?: OnNotice, patience = PATIENCE) {
  const waiting = new Map<unknown, PromiseWithResolvers<unknown>>();

  const ask: Ask = async (method, params, result) => {
    const id = crypto.randomUUID();
    const answer = Promise.withResolvers();
    const timer = setTimeout(answer.reject, patience, new Error(`${method} was not answered`)).unref();
    waiting.set(id, answer);
    try {
      send({ id, method, params });
      return result.parse(await answer.promise);
    } finally {
      clearTimeout(timer);
      waiting.delete(id);
    }
  };

  return {
    ask,
    async greet(capabilities?: object): Promise<void> {
      await ask('initialize', { clientInfo: { name: 'bridgedeck', version: VERSION }, capabilities }, z.unknown());
      send({ method: 'initialized' });
    },
    receive(message: unknown): void {
      const { id, method, params, result, error } = messageSchema.safeParse(message).data ?? {};
      if (method) onNotice?.(method, params, id);
      else if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(result);
    },
    closed(): void {
      for (const { reject } of waiting.values()) reject(new Error('it closed without an answer'));
    },
  };
}

export type AppServer = ReturnType<typeof startAppServer>;

/** Starts a private app-server. It is not the shared daemon, and ends with its input. */
export function startAppServer(launch: Launch, args: string[] = []) {
  const cli = startCli(launch, ['app-server', ...args]);
  // Resuming a long thread takes a while, and each caller has a deadline of its own.
  const client = rpcClient(cli.send, undefined, HOUR);
  cli.on(z.unknown(), client.receive);
  cli.broken.catch(client.closed);
  const greeted = client.greet({ experimentalApi: true });
  greeted.catch(() => {});
  const ask: Ask = (...question) => Promise.race([cli.broken, greeted.then(() => client.ask(...question))]);
  return { cli, ask };
}

/** For a few questions. */
export function withAppServer<T>(
  program: string,
  cwd: string,
  talk: (ask: Ask) => Promise<T>,
  env = process.env,
): Promise<T> {
  const { cli, ask } = startAppServer({ program, cwd, env });
  return briefly(cli, () => talk(ask));
}
