import type { IncomingMessage } from 'node:http';
import { EXTENSION_ORIGIN } from '../../shared/extension.ts';
import { nestsWithin } from '../../shared/parse.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import type { Access, Caller } from './route.ts';

export const BODY_LIMIT = 256 * 1024;
const MOST_LEVELS = 256;

export interface Gate {
  /** Null on the socket, where no browser can be the sender. */
  site: { hosts: Set<string>; origins: Set<string> } | null;
  authenticate(token: string): Caller | undefined;
}

export function siteAt(port: number, gateways: string[]): Gate['site'] {
  const local = ['localhost', '127.0.0.1'].map((name) => new URL(`http://${name}:${port}`));
  const urls = [...local, ...gateways.map((host) => new URL(`https://${host}`))];
  return {
    hosts: new Set(urls.map((url) => url.host)),
    origins: new Set([...urls.map((url) => url.origin), EXTENSION_ORIGIN]),
  };
}

/** Stops DNS rebinding (Host) and other sites' pages (Origin). */
export function checkSite({ site }: Gate, { headers: { host = '', origin } }: IncomingMessage): void {
  if (!site) return;
  if (!site.hosts.has(host.toLowerCase())) {
    const hint = 'Use localhost, or add your own gateway to allowed_hosts in the config.';
    throw new Refusal('FOREIGN_HOST', `The Host "${label(host, 80)}" is not this relay's.`, hint);
  }
  if (origin !== undefined && !site.origins.has(origin)) {
    const message = `The Origin "${label(origin, 80)}" is not this relay's.`;
    throw new Refusal('FOREIGN_ORIGIN', message, 'Use the console that the relay serves.');
  }
}

export function requireAccess(caller: Caller | null, access: Access, onSocket: boolean): void {
  if (access === 'public' || (access === 'socket' && onSocket)) return;
  if (!caller) {
    const hint = 'Send "Authorization: Bearer TOKEN". "bridgedeck token create" makes one.';
    throw new Refusal('NOT_CONNECTED', 'This request needs a token.', hint);
  }
  if (access === 'owner' || access === 'socket') {
    if (caller.kind === 'owner') return;
    throw new Refusal('FORBIDDEN', 'No token can do this.', 'Use the bridgedeck command in a terminal.');
  }
  if (!caller.scopes.includes(access)) {
    throw new Refusal('FORBIDDEN', `This token lacks the "${access}" scope.`, `Create one with --scope ${access}.`);
  }
}

export function identify(gate: Gate, { headers: { authorization } }: IncomingMessage): Caller | null {
  if (authorization === undefined) return null;
  const caller = gate.authenticate(authorization.replace(/^Bearer +/i, ''));
  if (caller && !(caller.kind === 'owner' && gate.site)) return caller;
  throw new Refusal(
    'NOT_CONNECTED',
    'The token is unknown, expired or revoked.',
    'Sign in again, or create a new one.',
  );
}

const utf8 = new TextDecoder();

/** Stops reading at the limit, whether or not the length was declared. */
export function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = () => {
      request.off('data', onData).off('end', onEnd);
      reject(new Refusal('TOO_LARGE', `The body is over the limit of ${limit} bytes.`, 'Send less at a time.'));
    };
    const onData = (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) refuse();
      else chunks.push(chunk);
    };
    const onEnd = () => {
      try {
        const body = size ? JSON.parse(utf8.decode(Buffer.concat(chunks))) : {};
        if (nestsWithin(MOST_LEVELS, body)) resolve(body);
        else reject(new Refusal('INVALID_INPUT', `The body nests over ${MOST_LEVELS} levels deep.`, 'Flatten it.'));
      } catch (error) {
        reject(new Refusal('INVALID_INPUT', `The body is not JSON: ${label(String(error))}`, 'Check its quoting.'));
      }
    };
    const onError = () => reject(new Refusal('INVALID_INPUT', 'The body was cut short.', 'Send it again.'));
    if (Number(request.headers['content-length']) > limit) refuse();
    else request.on('data', onData).on('end', onEnd).on('error', onError);
  });
}
