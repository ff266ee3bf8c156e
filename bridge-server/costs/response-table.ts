import { QUARTER } from '../../shared/costs/calendar.ts';
import { type Quantities, TOKEN_KINDS } from '../../shared/costs/prices.ts';
import type { Circumstances, ModelResponse } from '../agents/usage-reader.ts';
import type { Ledger } from './ledger.ts';

export interface Sighting {
  response: ModelResponse;
  source: string;
  /** When the file that tells of it was made, in ms. */
  born: number;
}

export type StoredCircumstances = Circumstances & { source: string };

/** Responses of the same circumstances and quarter of an hour, summed. */
export interface ResponseSum extends Quantities {
  circumstances: number;
  quarter: number;
  /** When the quarter begins, or the time of a single response. */
  at: number;
  largest_prompt: number;
}

const QUANTITIES = [...TOKEN_KINDS, 'web_searches'];
const COLUMNS = ['circumstances', 'quarter', 'seniority', 'at', ...QUANTITIES];
const PROMPT = 'input + cache_read + cache_write + cache_write_1h';

// A response's output count grows as it streams, so the highest is final. Among equals, the oldest file is the original.
const KEEP_THE_BEST = `
  INSERT INTO responses (id, ${COLUMNS}) VALUES (?, ${COLUMNS.map(() => '?')})
  ON CONFLICT (id) DO UPDATE SET ${COLUMNS.map((name) => `${name} = excluded.${name}`)}
  WHERE (excluded.output, excluded.seniority) >= (output, seniority)`;

const A_COPY = -Number.MAX_SAFE_INTEGER;

const isAlike = ({ response: a, source }: Sighting, { response: b, source: other }: Sighting) =>
  source === other &&
  a.session === b.session &&
  a.directory === b.directory &&
  a.model === b.model &&
  a.tier === b.tier &&
  a.billing === b.billing &&
  a.vendor === b.vendor;

function circumstancesId(ledger: Ledger, { source, response }: Sighting): number {
  const { session, directory, model, tier, billing, vendor } = response;
  const stored: StoredCircumstances = { source, session, directory, model, tier, billing, vendor };
  const intern = 'INSERT INTO circumstances (doc) VALUES (?) ON CONFLICT DO UPDATE SET doc = doc RETURNING id';
  return Number(ledger.sql(intern).get(JSON.stringify(stored))?.id);
}

/** Only inside a transaction. Saving a response again, from any file, never counts it twice. */
export function saveResponses(ledger: Ledger, sightings: Sighting[]): void {
  const save = ledger.sql(KEEP_THE_BEST);
  let previous: Sighting | undefined;
  let circumstances = 0;
  for (const sighting of sightings) {
    if (!previous || !isAlike(previous, sighting)) circumstances = circumstancesId(ledger, sighting);
    previous = sighting;
    const { id, at, copied, input, output, cache_read, cache_write, cache_write_1h, web_searches } = sighting.response;
    const [quarter, seniority] = [Math.floor(at / QUARTER), copied ? A_COPY : -sighting.born];
    save.run(
      id,
      circumstances,
      quarter,
      seniority,
      at,
      input,
      output,
      cache_read,
      cache_write,
      cache_write_1h,
      web_searches,
    );
  }
  if (sightings.length) ledger.revise();
}

export const allCircumstances = (ledger: Ledger) =>
  ledger.docs<StoredCircumstances & { id: number }>(`SELECT json_set(doc, '$.id', id) AS doc FROM circumstances`);

const SUMS = `
  SELECT json_object(
    'circumstances', circumstances, 'quarter', quarter, 'at', quarter * ${QUARTER}, 'largest_prompt', max(${PROMPT}),
    ${QUANTITIES.map((name) => `'${name}', sum(${name})`)}
  ) AS doc
  FROM responses WHERE quarter BETWEEN ? AND ? GROUP BY circumstances, quarter`;

const MEMBERS = `
  SELECT json_object('at', at, 'largest_prompt', ${PROMPT}, ${QUANTITIES.map((name) => `'${name}', ${name}`)}) AS doc
  FROM responses WHERE circumstances = ? AND quarter = ?`;

/** `start` and `end` are in ms. */
export const responseSums = (ledger: Ledger, start: number, end: number) =>
  ledger.docs<ResponseSum>(SUMS, Math.floor(start / QUARTER), Math.floor(end / QUARTER));

export type Member = Omit<ResponseSum, 'circumstances' | 'quarter'>;

/** The responses in a sum, one by one. */
export const membersOf = (ledger: Ledger, { circumstances, quarter }: ResponseSum) =>
  ledger.docs<Member>(MEMBERS, circumstances, quarter);
