import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import * as portable from '../../shared/host/route.ts';
import type { Refusal } from '../../shared/refusal.ts';

export type { Access, Caller } from '../../shared/host/route.ts';

/** A route of the relay's own may also reach the connection. */
export interface Incoming extends portable.Incoming {
  context: Context<{ Bindings: HttpBindings }>;
}

export interface Route extends portable.Route<Incoming> {
  /** For a route whose clients expect errors in another shape. It also gets the guard's. */
  refuse?(refusal: Refusal, status: number): Response;
}

export const get = portable.routeFor<Incoming>('GET');
export const post = portable.routeFor<Incoming>('POST');
