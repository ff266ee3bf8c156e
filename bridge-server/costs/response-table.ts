import type { Circumstances, ModelResponse } from '../agents/usage-reader.ts';
import type { Ledger } from './ledger.ts';

export interface Sighting {
  response: ModelResponse;
  source: string;
  /** When the file that tells of it was made, in ms. */
  born: number;
}

export type StoredCircumstances = Circumstances & { source: string };

// A response's output count grows as it streams, so the highest is final. Among equals, the oldest file is the original.
const KEEP_THE_BEST = `
  INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET
    (circumstances, seniority, at, input, output, cache_read, cache_write, cache_write_1h, web_searches) = (
      excluded.circumstances, excluded.seniority, excluded.at, excluded.input, excluded.output,
      excluded.cache_read, excluded.cache_write, excluded.cache_write_1h, excluded.web_searches
    )
  WHERE (excluded.output, excluded.seniority) >= (output, seniority)`;

const A_COPY = -Number.MAX_SAFE_INTEGER;

/** Only inside a transaction. Saving a response again, from any file, never counts it twice. */
export function saveResponses(ledger: Ledger, sightings: Sighting[]): void {
  const ids = new Map<string, number>();
  const save = ledger.sql(KEEP_THE_BEST);

  function idOf(circumstances: StoredCircumstances): number {
    const doc = JSON.stringify(circumstances);
    const intern = 'INSERT INTO circumstances (doc) VALUES (?) ON CONFLICT DO UPDATE SET doc = doc RETURNING id';
    const id = ids.get(doc) ?? Number(ledger.sql(intern).get(doc)?.id);
    ids.set(doc, id);
    return id;
  }

  for (const { response, source, born } of sightings) {
    const { session, directory, model, tier, billing, vendor } = response;
    save.run(
      response.id,
      idOf({ source, session, directory, model, tier, billing, vendor }),
      response.copied ? A_COPY : -born,
      response.at,
      response.input,
      response.output,
      response.cache_read,
      response.cache_write,
      response.cache_write_1h,
      response.web_searches,
    );
  }
  if (sightings.length) ledger.revise();
}
