import type { StatementLine } from '../../shared/costs/statement.ts';
import type { Ledger } from './ledger.ts';

/** A span of time, in ms, for which a vendor's own bill for tokens is in the ledger. */
export interface Covered {
  vendor: string;
  start: number;
  end: number;
}

/** Such as "Claude Sonnet 4.5 (Amazon Bedrock Edition)", "Vertex AI" and "Azure AI Services". */
const MODEL_SERVICE = /bedrock|vertex|foundry|claude|anthropic|openai|cognitive|\bai services/i;

const isForTokens = ({ kind, item }: StatementLine) => kind === 'api' || (kind === 'cloud' && MODEL_SERVICE.test(item));

/** Vendors leave out a day without spend, so a bill reaches from its first charge to its last, but never past `now`. */
export function coveredBy(lines: StatementLine[], now: number): Covered[] {
  return [...Map.groupBy(lines.filter(isForTokens), ({ vendor }) => vendor)].map(([vendor, charges]) => {
    const start = charges.reduce((first, { at }) => Math.min(first, Date.parse(at)), Infinity);
    const end = charges.reduce((last, { until }) => Math.max(last, until), 0);
    return { vendor, start, end: Math.min(end, now) };
  });
}

export const allCovered = (ledger: Ledger) => ledger.docs<Covered[]>('SELECT covered AS doc FROM imports').flat();
