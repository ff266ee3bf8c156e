import { utcDay } from '../../calendar.ts';
import type { Format } from './format.ts';

const SECONDS = ['starttime'];
const START = ['starttimeiso', ...SECONDS];
const COST = ['amountvalue'];

/** "Cost data" on the Usage page of OpenAI's platform. */
export const openai: Format = {
  name: 'OpenAI cost export',
  kind: 'api',
  required: [START, COST],
  dateColumns: [...START, 'endtimeiso'],
  numberColumns: [...COST, 'quantity'],
  read(row) {
    // A spreadsheet may respell the ISO time, or round the seconds to 1.79E+09.
    const at = utcDay(row.date(/^\d{10}$/.test(row.text(SECONDS)) ? SECONDS : START).time);
    if (!row.text(COST)) return 'A day without spend';
    return [
      {
        at,
        vendor: 'openai',
        item: row.text(['lineitem']),
        usd: row.usd(COST, ['amountcurrency']),
        project: row.text(['projectname']) || row.text(['projectid']),
        // The same day can be exported whole, or grouped by project or line item.
        identity: [at, row.text(['organizationid'])],
      },
    ];
  },
};
