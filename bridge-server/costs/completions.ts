import { existsSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { STANDARD_TIER } from '../../shared/costs/prices.ts';
import { type Attempt, jobKey } from '../../shared/jobs/job.ts';
import type { Ledger } from './ledger.ts';
import { type Sighting, saveResponses } from './response-table.ts';

/** Kept events are never deleted, so their ids only rise, and the hash tells whether it is still the same log. */
interface Position {
  id: number;
  hash: string;
}

const LAST_KEPT = 'SELECT id, hash FROM events WHERE hash IS NOT NULL ORDER BY id DESC LIMIT 1';
const ANSWERED = `
  SELECT attempts.doc AS attempt, jobs.doc ->> 'directory' AS directory
  FROM events INDEXED BY kept_events
  JOIN jobs ON jobs.id = data ->> 'job_id'
  JOIN attempts ON job_id = jobs.id
  WHERE events.id > ? AND hash IS NOT NULL AND category = 'job' AND data ->> 'mode' = 'inference'
    AND attempts.doc ->> 'usage' IS NOT NULL
  GROUP BY attempts.rowid`;

function sightingOf(attempt: Attempt, directory: string): Sighting[] {
  const { usage, worker: source, ended_at } = attempt;
  if (!usage || !ended_at) return [];
  const response = {
    id: attempt.fence,
    at: Date.parse(ended_at),
    copied: false,
    session: jobKey(attempt.job_id),
    directory,
    model: attempt.model ?? '',
    tier: STANDARD_TIER,
    billing: attempt.billing ?? 'unknown',
    vendor: attempt.vendor ?? '',
    input: usage.input_tokens,
    output: usage.output_tokens,
    cache_read: usage.cache_read_tokens,
    cache_write: usage.cache_write_tokens,
    cache_write_1h: 0,
    web_searches: 0,
  };
  return [{ response, source, born: 0 }];
}

/** A completion leaves no transcript, so its tokens are taken from the relay's database. Other jobs do leave one. */
export function collectCompletions(ledger: Ledger, relayDatabase: string): void {
  if (!existsSync(relayDatabase)) return;
  using relay = new DatabaseSync(relayDatabase, { readOnly: true, timeout: 2000 });
  if (!relay.prepare('PRAGMA user_version').get()?.user_version) return;
  const last = relay.prepare(LAST_KEPT).get();
  const earlier = ledger.note<Position>('completions_read');
  if (!last || last.hash === earlier?.hash) return;
  const isSameLog =
    earlier && relay.prepare('SELECT hash FROM events WHERE id = ?').get(earlier.id)?.hash === earlier.hash;
  const rows = relay.prepare(ANSWERED).all(isSameLog ? earlier.id : 0);
  ledger.write(() => {
    saveResponses(
      ledger,
      rows.flatMap((row) => sightingOf(JSON.parse(String(row.attempt)), String(row.directory))),
    );
    ledger.setNote('completions_read', last);
  });
}
