import { DAY, iso, MINUTE } from '../../../time.ts';
import { utcDay } from '../../calendar.ts';
import type { Format } from './format.ts';

const COST = ['billedcost'];
const START = ['chargeperiodstart'];
const END = ['chargeperiodend'];
const PROVIDER = ['providername', 'serviceprovidername', 'provider'];
const SERVICE = ['servicename'];
const ACCOUNTS = [['billingaccountid'], ['subaccountid']];
const DIMENSIONS = ['regionid', 'resourceid', 'skuid', 'chargecategory', 'chargeclass', 'chargedescription'].map(
  (name) => [name],
);

const VENDORS: [RegExp, string][] = [
  [/^(aws|amazon)/, 'aws'],
  [/^(microsoft|azure)/, 'azure'],
  [/^google/, 'gcp'],
  [/^oracle/, 'oci'],
];

/** A spreadsheet saves the account 012345678901 as 12345678901, and 123456789012 as 1.23457E+11. */
function asSaved(id: string): string {
  return /^\d+([.,]\d+)?(e\+\d+)?$/i.test(id) ? Number(id.replace(',', '.')).toPrecision(6) : id;
}

/** The FinOps Open Cost and Usage Specification, 1.0 to 1.2. */
export const focus: Format = {
  name: 'FOCUS bill',
  kind: 'cloud',
  required: [COST, START],
  dateColumns: [...START, ...END, 'billingperiodstart', 'billingperiodend'],
  numberColumns: [...COST, 'effectivecost', 'listcost', 'contractedcost', 'listunitprice', 'consumedquantity'],
  read(row) {
    const start = row.date(START).time;
    const until = row.text(END) ? row.date(END).time : undefined;
    const wholeDays = start % DAY === 0 && (!until || until - start >= DAY - MINUTE);
    const provider = row.text(PROVIDER).toLowerCase();
    const vendor = VENDORS.find(([pattern]) => pattern.test(provider))?.[1] ?? (provider || 'cloud');
    // A correction to a closed month comes in a later billing period, under the dates of the charge it corrects.
    const corrects =
      row.text(['chargeclass']) && row.text(['billingperiodstart']) && row.date(['billingperiodstart']).time;
    const account = [vendor, `${corrects}`, ...ACCOUNTS.map((column) => asSaved(row.text(column)))];
    return [
      {
        at: wholeDays ? utcDay(start) : iso(start),
        vendor,
        item: row.text(SERVICE) || row.text(['chargedescription']),
        usd: row.usd(COST, ['billingcurrency']),
        ...row.tags(['tags']),
        until,
        account,
        identity: [
          ...account,
          Math.floor(start / MINUTE),
          row.text(SERVICE),
          ...DIMENSIONS.map((column) => asSaved(row.text(column))),
        ],
      },
    ];
  },
};
