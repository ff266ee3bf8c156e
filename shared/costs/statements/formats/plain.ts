import { DAY } from '../../../time.ts';
import { daysOfMonth } from '../../calendar.ts';
import type { Format } from './format.ts';
import { paidAt, unpaid } from './payments.ts';

const DATE = ['date', 'day', 'paidat', 'paymentdate', 'invoicedate', 'createdat', 'created', 'timestamp', 'month'];
export const COST = ['cost', 'spend'];
const AMOUNT = ['amount', 'revenue', 'gross', ...COST, 'total', 'usd'];
const REFUNDED = ['amountrefunded', 'refunded'];
const CURRENCY = ['currency', 'currencycode'];
const ITEM = ['item', 'product', 'description', 'service', 'plan'];
const LABELS = ['labels', 'label', 'tags'];
/** Such as 2026-09 and Sep 2026. */
const WHOLE_MONTH = /^(?:\d{4}-\d\d|\D*\d{4}\D*)$/;

/** A table that a person keeps, or any export with a date and an amount. */
export const plain: Format = {
  name: 'table of dates and amounts',
  required: [DATE, AMOUNT],
  dateColumns: DATE,
  numberColumns: [...AMOUNT, ...REFUNDED, 'net', 'fee', 'tax'],
  read(row) {
    const at = paidAt(row, DATE);
    const reason = unpaid(row);
    if (reason) return reason;
    const tags = row.tags(LABELS);
    const vendor = row.text(['vendor', 'source']).toLowerCase();
    const item = row.text(ITEM);
    const project = row.text(['project']) || tags.project || '';
    const id = row.text(['id', 'transactionid', 'paymentid']);
    const described = [item, row.text(['customer'])];
    // Labels tell rows apart only where nothing else does, so that relabelling a row does not make it a new one.
    const identity = id ? [id] : [project, ...(described.some(Boolean) ? described : tags.labels.toSorted())];
    const amount = row.usd(AMOUNT, CURRENCY);
    const refund = row.text(REFUNDED) ? Math.abs(row.usd(REFUNDED, CURRENCY)) : 0;
    const usd = /^refund/i.test(row.text(['type'])) ? -Math.abs(amount) : amount - refund;
    const until = WHOLE_MONTH.test(row.text(DATE)) ? Date.parse(daysOfMonth(at.slice(0, 7)).to) + DAY : undefined;
    const line = { at, until, vendor, item, usd, project, labels: tags.labels };
    return [{ ...line, account: [vendor, project], identity: [at.slice(0, 10), vendor, ...identity] }];
  },
};
