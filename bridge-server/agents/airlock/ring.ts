import { hash } from 'node:crypto';
import type { Diagnostics } from './client.ts';

const RING_SIZE = 256;

/** Events have no ids and may be identical, so a place in the ring is known only by all that surrounds it. */
interface Cursor {
  prints: string[];
  /** How many requests the router had counted. */
  requests: number;
}

/** The events that came after `previous`, and whether others may have passed through the ring unseen. */
export function advance(previous: Cursor | undefined, { events, summary }: Pick<Diagnostics, 'events' | 'summary'>) {
  const prints = events.map((event) => hash('sha1', JSON.stringify(event), 'base64url').slice(0, 8));
  const requests = summary.reduce((sum, row) => sum + (row.requests ?? 0), 0);
  const old = previous?.prints ?? [];
  const isFull = prints.length >= RING_SIZE;
  const overlaps = old
    .map((_, dropped) => old.length - dropped)
    .filter((length) => old.slice(-length).every((print, place) => print === prints[place]));
  // A full ring of look-alikes lines up in several ways. The router's count tells which.
  const counted = isFull ? requests - (previous?.requests ?? 0) : 0;
  const agrees = (length: number) => events.slice(length).filter(({ kind }) => !kind).length >= counted;
  const seen = overlaps.find(agrees) ?? overlaps[0] ?? 0;
  return { cursor: { prints, requests }, fresh: events.slice(seen), gap: old.length > 0 && seen === 0 && isFull };
}
