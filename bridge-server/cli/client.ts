import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Failure, Refusal } from '../../shared/refusal.ts';
import { enterHome, type Paths } from '../setup/paths.ts';

export type Client = ReturnType<typeof connectToRelay>;

/** Talks to the relay over the socket in the state directory, where no other user's program can stand in for it. */
export function connectToRelay(paths: Paths) {
  const notRunning = () =>
    new Refusal('NOT_CONNECTED', `No relay is running on ${paths.home}.`, 'Start one with "bridgedeck".');
  if (!existsSync(paths.address)) throw notRunning();
  const { url, token }: { url: string; token: string } = JSON.parse(readFileSync(paths.address, 'utf8'));
  const socketPath = enterHome(paths);

  async function open(method: string, path: string, body?: string, signal?: AbortSignal): Promise<IncomingMessage> {
    const headers = { Authorization: `Bearer ${token}` };
    const sent = request({ socketPath, method, path, headers, signal, agent: false }).end(body);
    const [response] = await once(sent, 'response').catch(() => Promise.reject(notRunning()));
    return response;
  }

  /** The answer, whether it is a result or a refusal. */
  async function send<T>(method: string, path: string, body?: string): Promise<T | Failure> {
    return JSON.parse(await text(await open(method, path.startsWith('/') ? path : `/relay/api/${path}`, body)));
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
