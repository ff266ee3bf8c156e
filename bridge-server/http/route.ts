import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import * as z from 'zod';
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

/** The query of a route that can hold its answer until there is news. */
export const waitQuery = z.object({ wait_seconds: z.coerce.number().min(0).max(120).default(0) });
