import type * as z from 'zod';
import type { Scope } from '../api.ts';

export interface Caller {
  /** The name in the journal. */
  actor: string;
  kind: 'owner' | 'console' | 'extension' | 'token';
  name: string;
  scopes: readonly Scope[];
  /** Those whose native jobs a token may start. */
  profiles: readonly string[];
  /** The id of the one project that a token may read and report into. */
  project?: string;
  /** Fires when the token is revoked. */
  revoked: AbortSignal;
}

/**
 * - a scope: any token that has it
 * - `owner`: the `bridgedeck` command, on the socket, with the token in the state directory
 * - `socket`: whoever can open the socket, which is the person's own processes
 * - `public`: anyone on this machine; a token, if there is one, must be good
 */
export type Access = Scope | 'owner' | 'socket' | 'public';

export interface Incoming {
  caller: Caller | null;
  actor: string;
  /** The JSON body. */
  json: unknown;
  body<T>(schema: z.ZodType<T>): T;
  query<T>(schema: z.ZodType<T>): T;
  param(name: string): string;
  /** Fires when the client goes away. */
  signal(): AbortSignal;
}

export interface Route<Request = Incoming> {
  method: 'GET' | 'POST';
  path: string;
  access: Access;
  /** In bytes, where the usual limit is too small. */
  bodyLimit?: number;
  /** Gives a Response, or a value to send as JSON. Nothing is `{ok:true}`. */
  handle: (request: Request) => unknown;
}

export const routeFor =
  <Request>(method: Route['method']) =>
  (path: string, access: Access, handle: Route<Request>['handle']): Route<Request> => ({
    method,
    path,
    access,
    handle,
  });

export const get = routeFor<Incoming>('GET');
export const post = routeFor<Incoming>('POST');
