import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import * as portable from '../../shared/host/route.ts';

export type { Access, Caller } from '../../shared/host/route.ts';

/** A route of the relay's own may also reach the connection. */
export interface Incoming extends portable.Incoming {
  context: Context<{ Bindings: HttpBindings }>;
}

export type Route = portable.Route<Incoming>;

export const get = portable.routeFor<Incoming>('GET');
export const post = portable.routeFor<Incoming>('POST');
