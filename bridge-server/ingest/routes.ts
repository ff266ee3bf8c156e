import * as z from 'zod';
import type { Recorder } from '../../shared/host/recorder.ts';
import { Refusal } from '../../shared/refusal.ts';
import { ingestSchema } from '../agents/generic/contract.ts';
import { requireAccess } from '../http/guard.ts';
import { get, type Incoming, post, type Route, waitQuery } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import { createReports } from './reports.ts';

const waiting = waitQuery.extend({ session_id: z.string().max(200).optional() });

/** Each token has sessions of its own. Without one, a report is only a claim, and no page may make it. */
function realmOf({ caller, context }: Incoming): string {
  // Its harness rehearses a block.
  if (caller?.kind === 'extension') return 'claim';
  if (caller) {
    requireAccess(caller, 'report', false);
    return `token/${caller.name}`;
  }
  const { origin, 'sec-fetch-site': site } = context.env.incoming.headers;
  if (origin === undefined && site === undefined) return 'claim';
  throw new Refusal(
    'FOREIGN_ORIGIN',
    'A browser page cannot report without a token.',
    'Send a token with the report scope.',
  );
}

export function ingestRoutes(core: Core, record: Recorder): Route[] {
  const reports = createReports(core, record);
  return [
    post('/relay/api/ingest', 'public', (request) => reports.ingest(realmOf(request), request.body(ingestSchema))),
    get('/relay/api/ingest/handoff', 'public', (request) => {
      const { session_id, wait_seconds } = request.query(waiting);
      return reports.awaitHandoff(realmOf(request), session_id, wait_seconds, request.signal());
    }),
  ];
}
