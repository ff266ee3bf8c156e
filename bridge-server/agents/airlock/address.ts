import { Refusal } from '../../../shared/refusal.ts';

const LOOPBACK = /^(?:127(?:\.\d+){3}|\[::1\])$/;

/** A router's origin, or null if it is not plain HTTP on loopback. */
export function loopbackOrigin(text: string): string | null {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' || url.username || url.password) return null;
  // Airlock binds 127.0.0.1, and a name could be resolved to anywhere.
  if (url.hostname === 'localhost') url.hostname = '127.0.0.1';
  return LOOPBACK.test(url.hostname) ? url.origin : null;
}

/** The router that the person named, by flag or else in the environment. */
export function namedRouter(flag: string | undefined): string | undefined {
  const text = flag ?? (process.env.AIRLOCK_SESSION_ROUTER_URL || undefined);
  if (text === undefined) return undefined;
  const origin = loopbackOrigin(text);
  if (origin) return origin;
  const given = flag === undefined ? 'AIRLOCK_SESSION_ROUTER_URL' : '--router-url';
  throw new Refusal('INVALID_INPUT', `${given} is not a loopback address.`, 'Give one like http://127.0.0.1:PORT.');
}
