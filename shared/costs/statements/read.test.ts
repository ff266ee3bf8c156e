import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../refusal.ts';
import { MAX_STATEMENT_ROWS, type Statement } from '../statement.ts';
import { readStatement } from './read.ts';

const fixture = (name: string) => readFileSync(new URL(`../../../fixtures/bills/${name}.csv`, import.meta.url), 'utf8');
const table = (...lines: string[]) => `${lines.join('\n')}\n`;
const usd = ({ lines }: Statement) => lines.map((line) => line.usd);
const slots = ({ lines }: Statement) => [...new Set(lines.map((line) => line.slot))];
const amounts = (...cells: string[]) => table('date;amount', ...cells.map((cell) => `2026-09-01;${cell}`));
const dates = (...cells: string[]) => table('date;amount', ...cells.map((cell) => `${cell};1`));
const days = (...input: Parameters<typeof readStatement>) => readStatement(...input).lines.map((line) => line.at);

function refusal(...input: Parameters<typeof readStatement>): string {
  try {
    readStatement(...input);
  } catch (error) {
    if (error instanceof Refusal) return `${error.message} ${error.hint}`;
    throw error;
  }
  return 'accepted';
}

describe('formats', () => {
  test('a FOCUS bill gives billed costs, with tags as labels and daily charges as days', () => {
    expect(readStatement(fixture('focus'))).toMatchObject({
      kind: 'cloud',
      unreadable: [],
      lines: [
        { at: '2026-09-01', vendor: 'aws', item: 'Amazon EC2', usd: 1234.56, project: 'Shop' },
        { at: '2026-09-02T13:00:00.000Z', usd: 0.125, project: null, labels: ['area:web'] },
        { usd: 2.5, labels: [] },
        { usd: 2.5 },
        { usd: -100 },
      ],
    });
    expect(readStatement(fixture('focus')).lines[0]?.labels).toEqual(['project:shop', 'area:ai', 'cost-center:r-d']);
  });

  test("Anthropic's export names the tool where there is no model", () => {
    const { kind, lines } = readStatement(fixture('anthropic'));
    expect([kind, ...lines.map((line) => [line.at, line.vendor, line.item, line.usd, ...line.labels].join())]).toEqual([
      'api',
      '2026-09-01,anthropic,Claude Sonnet 4.5,12.34,workspace:default',
      '2026-09-01,anthropic,Claude Sonnet 4.5,1040.5,workspace:default',
      '2026-09-02,anthropic,Claude Haiku 4.5,0.07,workspace:support-bot',
      '2026-09-15,anthropic,web_search,0.3,workspace:default',
    ]);
  });

  test("an empty day in OpenAI's export is no fault", () => {
    expect(readStatement(fixture('openai'))).toMatchObject({
      lines: [{ at: '2026-09-01', item: 'gpt-5, input', usd: 3.25, project: 'Shop' }, { usd: 1020.0098 }, { usd: 0 }],
      unreadable: [],
      left_out: [{ line: 4 }],
    });
  });

  test('failed payments and payouts are not revenue, and a refund counts on its own day', () => {
    expect(readStatement(fixture('stripe-payments'))).toMatchObject({
      lines: [{ usd: 1200, labels: ['area:ai'] }, { usd: 49.5 }, { usd: -22, at: '2026-09-20T08:00:00.000Z' }],
      left_out: [{ line: 4, reason: 'Not paid: Failed' }],
    });
    expect(usd(readStatement(fixture('stripe-balance')))).toEqual([1200, -22]);
  });

  test('options fill in what the file leaves open', () => {
    const { lines } = readStatement(fixture('revenue'), { project: 'blog', vendor: 'Paddle', labels: ['Env:Prod'] });
    expect(lines.map((line) => line.project)).toEqual(['shop', 'shop', 'shop', 'blog']);
    expect(lines[0]).toMatchObject({ kind: 'revenue', vendor: 'paddle', labels: ['env:prod', 'area:ai', 'tier:team'] });
  });

  test('costs are never taken for revenue', () => {
    const costs = table('date,cost', '2026-09-01,5');
    expect(refusal(costs)).toContain('--kind');
    expect(readStatement(costs, { kind: 'cloud' }).kind).toBe('cloud');
    expect(refusal(fixture('focus'), { kind: 'revenue' })).toContain('holds cloud lines');
  });

  test.each([
    ['', 'empty'],
    [table('name,size', 'a,1'), 'No known columns'],
    [table('usage_date_utc,usage_input_tokens_no_cache', '2026-09-01,5'), 'token counts but no costs'],
    [table('date,amount'), 'only a header'],
    [table('date,amount', 'soon,5'), 'Line 2: "soon" under "date" is not a date'],
  ])('%j is refused', (text, cause) => expect(refusal(text)).toContain(cause));

  test('a file past the limit is refused', () => {
    expect(refusal(`date,amount\n${'1,1\n'.repeat(MAX_STATEMENT_ROWS + 1)}`)).toContain('more than 500,000 rows');
  });
});

describe('importing again', () => {
  test('identical rows both count', () => {
    expect(readStatement(fixture('revenue')).lines).toHaveLength(4);
  });

  test('a bill that went through a German spreadsheet keeps its lines', () => {
    const resaved = table(
      'sep=;',
      'September;;',
      '',
      ' Billed Cost ;charge_period_start;Charge Period End;BILLINGACCOUNTID;ProviderName;ServiceName;RegionId;ResourceId;SkuId;ChargeCategory;ChargeDescription;Tags',
      '0,125;02.09.2026 13:00;02.09.2026 14:00;1,23457E+11;AWS;Amazon S3;us-east-1;assets;STD;Usage;Storage;"{""area"":""web""}"',
      ';;;;;;;;;;;',
      '0,125;Summe;;;;;;;;;;',
    ).replaceAll('\n', '\r\n');
    expect(readStatement(resaved)).toMatchObject({ lines: [readStatement(fixture('focus')).lines[1]], unreadable: [] });
  });

  test('case, spacing and an id saved as a decimal do not make a line new', () => {
    const retyped = fixture('focus').replaceAll('Amazon EC2', 'AMAZON\u00a0EC2').replaceAll('789012,', '789012.0,');
    expect(slots(readStatement(retyped))).toEqual(slots(readStatement(fixture('focus'))));
  });

  test('accents are the same however they were composed', () => {
    expect(readStatement(fixture('revenue').normalize('NFD'))).toEqual(readStatement(fixture('revenue')));
  });

  test('corrected amounts, tags and options fill the same slots, and another account does not', () => {
    const first = slots(readStatement(fixture('focus')));
    const restated = fixture('focus').replace('1234.56', '1200').replace('""web""', '""cdn""');
    expect(slots(readStatement(restated, { project: 'blog', labels: ['a:b'], vendor: 'amazon' }))).toEqual(first);
    expect(slots(readStatement(restated, { account: 'second' })).filter((slot) => first.includes(slot))).toEqual([]);
  });

  test("OpenAI's day is one slot however it was grouped", () => {
    const ungrouped = table('start_time,amount_value,amount_currency,organization_id', '1788220800,1023.26,usd,org-a');
    expect(slots(readStatement(ungrouped))).toEqual(slots(readStatement(fixture('openai'))).slice(0, 1));
  });
});

describe('amounts', () => {
  test.each([
    ['1.234,56', 1234.56],
    ['1,234.56', 1234.56],
    ['1\u202f234,5', 1234.5],
    ["1'234.5", 1234.5],
    ['1,23,456.5', 123456.5],
    ['1,234,567', 1234567],
    ['0,125', 0.125],
    ['($1,200.00)', -1200],
    ['$ (5.10)', -5.1],
    ['-$5', -5],
    ['−5', -5],
    ['5.25-', -5.25],
    ['USD 7', 7],
    ['+.5', 0.5],
    ['1.5E-7', 1.5e-7],
  ])('%s is %d', (cell, value) => expect(usd(readStatement(amounts(cell)))).toEqual([value]));

  test.each(['', 'free', '5%', '1.2k', '1.2.3', '12 34', '--5', '(5', '1e999', '0x10', '5 to 6', '.'])(
    '%j is no amount',
    (cell) => expect(readStatement(amounts('1', cell))).toMatchObject({ lines: [{}], unreadable: [{ line: 3 }] }),
  );

  test('1.234 is settled by another row, another column or the option, and else refused', () => {
    expect(usd(readStatement(amounts('1.234', '5,5')))).toEqual([1234, 5.5]);
    expect(usd(readStatement(amounts('1.234', '5.5')))).toEqual([1.234, 5.5]);
    expect(usd(readStatement(table('date;amount;fee', '2026-09-01;1.234;0,30')))).toEqual([1234]);
    expect(usd(readStatement(amounts('1.234'), { decimal: 'comma' }))).toEqual([1234]);
    expect(refusal(amounts('7', '1.234'))).toMatch(/^Line 3: "1.234" .* 1.234 or 1234\. .*--decimal/);
    expect(refusal(amounts('5,5', '5.5', '1.234'))).toContain('Line 4');
  });

  test('any amount reads back from the way a locale writes it', async () => {
    const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'sv-SE', 'pt-BR', 'nl-NL');
    const sign = fc.constantFrom('standard', 'accounting');
    const property = fc.property(fc.integer(), locale, sign, (cents, name, currencySign) => {
      const cell = (cents / 100).toLocaleString(name, { style: 'currency', currency: 'USD', currencySign });
      expect(usd(readStatement(amounts(cell)))).toEqual([cents / 100]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test.each([
    amounts('10 €'),
    amounts('EUR 10'),
    table('date,amount,currency', '2026-09-01,10,eur'),
    table('Date,Amount (€)', '2026-09-01,10'),
    table('Date,Amount EUR', '2026-09-01,10'),
    table('All amounts in EUR', 'date,amount', '2026-09-01,10'),
  ])('euros are never dollars: %j', (text) => {
    expect(refusal(text)).toContain('--rate EUR=');
    expect(usd(readStatement(text, { rates: { eur: 1.5 } }))).toEqual([15]);
  });

  test('a sign that several currencies share needs a name', () => {
    expect(refusal(amounts('¥100'))).toContain('--currency');
    expect(usd(readStatement(amounts('¥100'), { currency: 'JPY', rates: { JPY: 0.01 } }))).toEqual([1]);
    expect(refusal(table('date,amount,currency', '2026-09-01,$10,CAD'))).toContain('--rate CAD=');
  });
});

describe('dates', () => {
  test.each([
    '2026/9/14',
    '20260914',
    '14.09.26',
    '9/14/2026 2:05 PM',
    '14/09/2026',
    '14-Sep-26',
    'Sept. 14th, 2026',
    'Monday, 14 September 2026',
    '14 de septiembre de 2026',
    '46279',
  ])('%s is a day', (cell) => expect(days(dates(cell))).toEqual(['2026-09-14']));

  test.each(['1789344000', '1789344000000', '2026-09-13T17:00:00-07:00', '9/14/2026 12:00 AM UTC'])(
    '%s is a time',
    (cell) => expect(days(dates(cell))).toEqual(['2026-09-14T00:00:00.000Z']),
  );

  test.each(['2026-02-30', '2026-13-01', '14 Sep', 'Sep 26', '2026', '2026-09-14 25:00', '14/09/202'])(
    '%s is no date',
    (cell) => expect(readStatement(dates('2026-09-14', cell)).unreadable).toMatchObject([{ line: 3 }]),
  );

  test('01/02/2026 is settled by another row, another column or the option, and else refused', () => {
    expect(days(dates('01/02/2026', '13/02/2026'))[0]).toBe('2026-02-01');
    expect(days(dates('01/02/2026', '02/13/2026'))[0]).toBe('2026-01-02');
    expect(days(table('BilledCost,ChargePeriodStart,ChargePeriodEnd', '1,01/02/2026,28/02/2026'))).toEqual([
      '2026-02-01',
    ]);
    expect(days(dates('01/02/2026'), { date_order: 'mdy' })).toEqual(['2026-01-02']);
    expect(refusal(dates('01/01/2026', '01/02/2026'))).toMatch(/^Line 3: "01\/02\/2026" .*--date-order/);
  });
});

describe('rows', () => {
  test('a bad row is reported with its line in the file, and the rest are kept', () => {
    const statement = readStatement(
      [
        'Revenue',
        'date,amount,item,labels',
        '2026-09-01,1,"two\nlines",',
        '2026-09-02,1,234.50,shifted,',
        '2026-09-03,2,"unclosed,',
        '2026-09-04,3,"quoted",',
        'date,amount,item,labels',
        '2026-09-05,4,kept,nocolon',
        '2026-09-06,5,kept,',
        '2026-09-07,12',
      ].join('\n'),
    );
    expect(usd(statement)).toEqual([1, 3, 5]);
    expect(statement.unreadable.map((row) => row.line)).toEqual([5, 6, 9, 11]);
  });

  test('totals are not counted again, with or without a date', () => {
    const statement = readStatement(
      table(
        'date,item,amount',
        '2026-09-01,Pro plan,10',
        '2026-09-02,Total Fitness,20',
        '2026-09-30,Total September,30',
        '2026-10-01,Pro plan,5',
        '2026-10-31,Subtotal,5',
        'Grand total,,35',
      ),
    );
    expect(usd(statement)).toEqual([10, 20, 5]);
    expect(statement).toMatchObject({ unreadable: [], left_out: [{ line: 4 }, { line: 6 }, { line: 7 }] });
  });

  test('damage anywhere gives lines or a refusal, never a crash', async () => {
    const names = fc.constantFrom('focus', 'anthropic', 'openai', 'stripe-payments', 'stripe-balance', 'revenue');
    const property = fc.property(names, fc.nat(900), fc.nat(20), fc.string(), (name, at, cut, inserted) => {
      const text = fixture(name).slice(0, at) + inserted + fixture(name).slice(at + cut);
      if (refusal(text) === 'accepted') expect(usd(readStatement(text)).every(Number.isFinite)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
