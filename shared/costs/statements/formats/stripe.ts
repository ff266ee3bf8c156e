import { columnKey, Unreadable } from '../row.ts';
import { fromPairs } from '../tags.ts';
import type { Cells, Format } from './format.ts';
import { paidAt, unpaid } from './payments.ts';

const CREATED = ['createddateutc', 'createdutc', 'createddate', 'created'];
const REFUNDED_AT = ['refundeddateutc'];
const CATEGORY = ['reportingcategory', 'type'];
const GROSS = ['gross', 'amount'];
const BALANCE_ID = ['balancetransactionid', 'id'];
const CURRENCY = ['currency'];
const CHARGED = { amount: ['amount'], refunded: ['amountrefunded'], currency: CURRENCY };
const SETTLED = { amount: ['convertedamount'], refunded: ['convertedamountrefunded'], currency: ['convertedcurrency'] };
const SALES = /^(charge|payment|refund|dispute|adjustment|partialcapture)/;

function sale(row: Cells, idColumn: string[]) {
  const id = row.text(idColumn);
  if (!id) throw new Unreadable('The payment has no id');
  const metadata = row.header.titles.flatMap((title): [string, string][] => {
    const key = /^(.+?) ?\(metadata\)$/i.exec(title)?.[1];
    return key ? [[key, row.text([columnKey(title)])]] : [];
  });
  return { vendor: 'stripe', item: row.text(['description']), ...fromPairs(metadata), identity: [id] };
}

/** The export of the Payments page. */
export const stripePayments: Format = {
  name: 'Stripe payments export',
  kind: 'revenue',
  required: [['id'], CREATED, CHARGED.amount, CHARGED.refunded],
  dateColumns: [...CREATED, ...REFUNDED_AT],
  numberColumns: [...CHARGED.amount, ...CHARGED.refunded, ...SETTLED.amount, 'fee'],
  read(row) {
    const at = paidAt(row, CREATED);
    const reason = /^test$/i.test(row.text(['mode'])) ? 'A test payment' : unpaid(row);
    if (reason) return reason;
    const settled = row.text(SETTLED.amount) && row.header.has(SETTLED.refunded);
    const { amount, refunded, currency } = settled && /^usd$/i.test(row.text(SETTLED.currency)) ? SETTLED : CHARGED;
    const payment = { ...sale(row, ['id']), at, usd: row.usd(amount, currency) };
    const refund = row.text(refunded) ? Math.abs(row.usd(refunded, currency)) : 0;
    if (!refund) return [payment];
    return [payment, { ...payment, at: row.text(REFUNDED_AT) ? paidAt(row, REFUNDED_AT) : at, usd: -refund }];
  },
};

/** The itemised balance report, and the export of the Balance page. */
export const stripeBalance: Format = {
  name: 'Stripe balance report',
  kind: 'revenue',
  required: [BALANCE_ID, CREATED, GROSS, CATEGORY, ['net']],
  dateColumns: [...CREATED, 'availableonutc', 'availableon'],
  numberColumns: [...GROSS, 'fee', 'net'],
  read(row) {
    const at = paidAt(row, CREATED);
    const category = row.text(CATEGORY);
    if (!SALES.test(columnKey(category))) return `Not a sale: ${category}`;
    return [{ ...sale(row, BALANCE_ID), at, usd: row.usd(GROSS, CURRENCY) }];
  },
};
