import { utcDay } from '../../calendar.ts';
import { fromPairs } from '../tags.ts';
import type { Format } from './format.ts';

const DATE = ['usagedateutc'];
const COST = ['costusd'];

/** The Cost page of the Claude Console. */
export const anthropic: Format = {
  name: 'Anthropic cost export',
  kind: 'api',
  required: [DATE, COST],
  dateColumns: DATE,
  numberColumns: [...COST, 'listpriceusd'],
  read(row) {
    const at = utcDay(row.date(DATE).time);
    const workspace = row.text(['workspace']);
    const item = row.text(['model']) || row.text(['costtype']);
    return [
      {
        at,
        vendor: 'anthropic',
        item,
        usd: row.usd(COST, []),
        ...fromPairs([['workspace', workspace]]),
        // These are what the page can filter an export by.
        identity: [at, workspace, item, row.text(['apikey'])],
      },
    ];
  },
};
