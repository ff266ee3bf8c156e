import { QUARTER } from '../../shared/costs/calendar.ts';
import { QUANTITIES, type Quantities } from '../../shared/costs/prices.ts';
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
  /** When the quarter begins, or the first time in a part of it. */
  at: number;
  largest_prompt: number;
}

const COLUMNS = ['id', 'circumstances', 'quarter', 'seniority', 'at', ...QUANTITIES];
const PROMPT = 'input + cache_read + cache_write + cache_write_1h';
const SUMMED = `'largest_prompt', max(${PROMPT}), ${QUANTITIES.map((name) => `'${name}', sum(${name})`)}`;

const ADD_IF_NEW = `INSERT INTO responses (${COLUMNS}) VALUES (${COLUMNS.map(() => '?')}) ON CONFLICT DO NOTHING`;

// A response's output count grows as it streams, so the highest is final. Among equals, the oldest file is the original.
const TAKE_IF_NO_BETTER = `
  DELETE FROM responses WHERE id = ? AND (output, seniority) <= (?, ?) RETURNING circumstances, quarter`;

const IN_SPAN = 'circumstances = ? AND quarter BETWEEN ? AND ?';
const FORGET_SUMS = `DELETE FROM response_sums WHERE ${IN_SPAN}`;
const ADD_SUMS = `
  INSERT INTO response_sums
  SELECT circumstances, quarter,
    json_object('circumstances', circumstances, 'quarter', quarter, 'at', quarter * ${QUARTER}, ${SUMMED})
  FROM responses WHERE ${IN_SPAN} GROUP BY quarter`;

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
  const statement = ledger.sql(ADD_IF_NEW);
  const changed = new Map<number, [first: number, last: number]>();

  function noteChange(circumstances: number, quarter: number): void {
    const [first, last] = changed.get(circumstances) ?? [quarter, quarter];
    changed.set(circumstances, [Math.min(first, quarter), Math.max(last, quarter)]);
  }

  function save({ response, born }: Sighting, circumstances: number): void {
    const { id, at, copied, input, output, cache_read, cache_write, cache_write_1h, web_searches } = response;
    const quarter = Math.floor(at / QUARTER);
    const seniority = copied ? A_COPY : -born;
    const counts = [input, output, cache_read, cache_write, cache_write_1h, web_searches];
    const add = () => statement.run(id, circumstances, quarter, seniority, at, ...counts).changes;
    if (!add()) {
      const outdated = ledger.sql(TAKE_IF_NO_BETTER).get(id, output, seniority);
      if (!outdated) return;
      noteChange(Number(outdated.circumstances), Number(outdated.quarter));
      add();
    }
    noteChange(circumstances, quarter);
  }

  let previous: Sighting | undefined;
  let circumstances = 0;
  for (const sighting of sightings) {
    if (!previous || !isAlike(previous, sighting)) circumstances = circumstancesId(ledger, sighting);
    previous = sighting;
    save(sighting, circumstances);
  }
  // A year has a million responses, so they are summed now and not for each report.
  for (const [id, span] of changed) for (const step of [FORGET_SUMS, ADD_SUMS]) ledger.sql(step).run(id, ...span);
  if (changed.size) ledger.revise();
}

export const allCircumstances = (ledger: Ledger) =>
  ledger.docs<StoredCircumstances & { id: number }>(`SELECT json_set(doc, '$.id', id) AS doc FROM circumstances`);

const SUMS = 'SELECT doc FROM response_sums WHERE quarter BETWEEN ? AND ?';

const PARTS = `
  SELECT json_object('at', min(at), ${SUMMED}) AS doc FROM responses WHERE circumstances = ? AND quarter = ?
  GROUP BY ${PROMPT} > ?, (SELECT count(*) FROM json_each(?) WHERE value <= responses.at)`;

/** `start` and `end` are in ms. */
export const responseSums = (ledger: Ledger, start: number, end: number) =>
  ledger.docs<ResponseSum>(SUMS, Math.floor(start / QUARTER), Math.floor(end / QUARTER));

export type Part = Omit<ResponseSum, 'circumstances' | 'quarter'>;

/** A sum divided, so that each part's prompts are on one side of `tokens`, and its times on one side of each of `times`. */
export const partsOf = (ledger: Ledger, { circumstances, quarter }: ResponseSum, tokens: number, times: number[]) =>
  ledger.docs<Part>(PARTS, circumstances, quarter, tokens, JSON.stringify(times));
