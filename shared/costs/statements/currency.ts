import { Refusal } from '../../refusal.ts';
import type { StatementOptions } from '../statement.ts';
import { quoted, Unreadable } from './row.ts';

const CODES = new Set(Intl.supportedValuesOf('currency'));
const SIGNS = new Map(
  Object.entries({
    '€': 'EUR',
    '£': 'GBP',
    '₹': 'INR',
    '₩': 'KRW',
    US$: 'USD',
    $US: 'USD',
    C$: 'CAD',
    CA$: 'CAD',
    A$: 'AUD',
    AU$: 'AUD',
    R$: 'BRL',
    ZŁ: 'PLN',
    KČ: 'CZK',
  }),
);

/** Undefined for a sign that several currencies share, such as $, ¥ or kr. */
function codeOf(unit: string): string | undefined {
  return SIGNS.get(unit) ?? /^\p{Sc}?([A-Z]{3})\p{Sc}?$/u.exec(unit)?.[1];
}

/** The currency in a column's title, such as "Amount (EUR)" or "cost_usd". */
export function currencyInTitle(title: string): string | undefined {
  const words = title.toUpperCase().match(/[A-Z]*\p{Sc}|[A-Z]+/gu) ?? [];
  return words.find((word) => CODES.has(word) || /\p{Sc}/u.test(word));
}

/** The currency in the rows above a table, such as "All amounts in EUR". Codes such as ALL and TOP are words too. */
export function currencyInHeading(heading: string): string | undefined {
  const mentions = heading.matchAll(/[€£]|\b(?:EUR|GBP)\b|(?<=\b[Ii]n |[Cc]urrency\W{1,4}|\()[A-Z]{3}\b/g);
  return [...mentions].map(([unit]) => unit).find((unit) => SIGNS.has(unit) || CODES.has(unit));
}

/** `units` is what the cell, the row and the column say of the currency. `fallback` is what the file says. */
export function dollarRate(
  units: string[],
  fallback: string | undefined,
  line: number,
  { currency, rates }: StatementOptions,
): number {
  if (units.join('') === 'USD') return 1;
  const named = units.filter(Boolean).map((unit) => unit.toUpperCase());
  const codes = new Set(named.flatMap((unit) => codeOf(unit) ?? []));
  if (codes.size > 1) throw new Unreadable(`The amount is in both ${[...codes].join(' and ')}`);
  const [code = currency ?? (fallback && codeOf(fallback))] = codes;
  const unclear = named.find((unit) => unit !== '$' && !codeOf(unit));
  if (unclear && !/\p{Sc}|^KR$/u.test(unclear)) throw new Unreadable(`${quoted(unclear)} is not a currency`);
  if (unclear && (code ?? 'USD') === 'USD') {
    const hint = 'Name it and give its rate, such as --currency JPY --rate JPY=0.0067.';
    throw new Refusal('FOREIGN_CURRENCY', `Line ${line}: it is not clear which currency ${quoted(unclear)} is.`, hint);
  }
  const rate = !code || code === 'USD' ? 1 : rates[code];
  if (rate) return rate;
  const hint = `Give the US dollars for one ${code}: --rate ${code}=NUMBER.`;
  throw new Refusal('FOREIGN_CURRENCY', `Line ${line} is in ${code}, and the ledger is in US dollars.`, hint);
}
