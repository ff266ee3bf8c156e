import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Failure, Refusal } from '../../shared/refusal.ts';
import { enterHome, type Paths } from '../setup/paths.ts';

export type Client = ReturnType<typeof connectToRelay>;

export class NotRunning extends Refusal {
  constructor(paths: Paths) {
    super('NOT_CONNECTED', `No relay is running on ${paths.home}.`, 'Start one with "bridgedeck".');
  }
}

/**
 * Talks to the relay over the socket in the state directory, where no other user's program can stand in for it.
 * Without a token, it calls as the owner.
 */
export function connectToRelay(paths: Paths, token?: string) {
  if (!existsSync(paths.address)) throw new NotRunning(paths);
  const { url, token: ownerToken }: { url: string; token: string } = JSON.parse(readFileSync(paths.address, 'utf8'));
  const socketPath = enterHome(paths);

  async function open(method: string, path: string, body?: string, signal?: AbortSignal): Promise<IncomingMessage> {
    // Otherwise the relay hangs up on a body that is too large, and its refusal is lost to the failed write.
    const headers = { Authorization: `Bearer ${token ?? ownerToken}`, Connection: 'keep-alive' };
    const sent = request({ socketPath, method, path, headers, signal, agent: false }).end(body);
    const [response] = await once(sent, 'response').catch(() => Promise.reject(new NotRunning(paths)));
    return response;
  }

  /** The answer, whether it is a result or a refusal. */
  async function send<T>(method: string, path: string, body?: string, signal?: AbortSignal): Promise<T | Failure> {
    return JSON.parse(await text(await open(method, path.startsWith('/') ? path : `/relay/api/${path}`, body, signal)));
  }

  async function call<T extends object>(method: string, path: string, body?: unknown): Promise<T> {
    const answer = await send<T>(method, path, JSON.stringify(body));
    if (isFailure(answer)) throw new Refusal(answer.error.code, answer.error.message, answer.error.hint);
    return answer;
  }

  return {
    url,
    open,
    send,
    get: <T extends object>(path: string) => call<T>('GET', path),
    post: <T extends object>(path: string, body: object = {}) => call<T>('POST', path, body),
  };
}

export function isFailure(answer: object): answer is Failure {
  return 'isError' in answer;
}
