import { expect, test, vi } from 'vitest';
import { readStatement } from '../../shared/costs/statements/read.ts';
import { amounts, answer, append, ask, importText, KEY, ledger, useScratchLedger } from '../../tests/rig/ledger.ts';
import { addImport, listImports, readyImport, removeImport } from './imports.ts';

useScratchLedger();

test("a vendor's bill stands in for the metered tokens of its days, but not for those after it was imported", async () => {
  const at = (id: string, time: string) => answer(id, { timestamp: `2027-01-${time}:00Z` });
  append('one.jsonl', KEY, at('a', '01T23:59'), at('b', '03T10:00'), at('c', '04T12:04'), at('d', '04T12:06'));
  vi.setSystemTime('2027-01-04T12:05:00Z');
  const bill = 'date,amount\n2027-01-02,1.10\n2027-01-04,2.20';
  const { id } = importText(bill, { kind: 'api', vendor: 'anthropic' });
  importText('date,amount\n2027-01-01,100', { kind: 'api', vendor: 'openai' });
  const expected = { '2027-01-01': 105, '2027-01-02': 1.1, '2027-01-03': 0, '2027-01-04': 7.2 };
  expect(await amounts({}, 'spend_usd')).toEqual(expected);

  vi.setSystemTime('2027-01-05T00:00:00Z');
  importText(bill, { kind: 'api', vendor: 'anthropic' });
  expect(await amounts({}, 'spend_usd')).toEqual(expected);
  removeImport(ledger, id);
  expect((await ask()).totals).toMatchObject({ cost_usd: 20, spend_usd: 120 });
});

test('a restated bill replaces the earlier one until it is removed, and an import that fails changes nothing', async () => {
  const spend = async () => (await ask()).totals.spend_usd;
  const header = 'ChargePeriodStart,BilledCost,BillingCurrency,ProviderName,ServiceName\n';
  const bill = (...costs: number[]) =>
    header + costs.map((cost) => `2027-01-02T00:00:00Z,${cost},USD,AWS,S3\n`).join('');
  importText(bill(0.1, 0.2));
  expect(await spend()).toBe(0.3);
  const restated = importText(bill(0.25));
  expect([await spend(), restated.replaced]).toEqual([0.25, { lines: 2, usd: 0.3 }]);

  const broken = readyImport('b.csv', readStatement(bill(1, 2)));
  broken.lines[1].vendor = null;
  expect(() => addImport(ledger, broken)).toThrow();
  expect([await spend(), listImports(ledger).length]).toEqual([0.25, 2]);
  removeImport(ledger, restated.id);
  expect(await spend()).toBe(0.3);
});

const focusBill = (...rows: string[]) =>
  [
    'ProviderName,SubAccountId,ServiceName,BilledCost,ChargePeriodStart,ChargePeriodEnd',
    ...rows.map((row) => `AWS,${row}`),
  ].join('\n');

test("a charge that a restated bill drops is gone, but not another part's, account's or day's", async () => {
  const spend = async () => (await ask()).totals.spend_usd;
  const bill = (...charges: string[]) => importText(focusBill(...charges.map((charge) => `${charge},2027-01-02,`)));
  importText(
    focusBill(...['a,S3,1', 'a,EC2,2', 'a,RDS,4', 'b,S3,8'].map((row) => `${row},2027-01-02,`), 'a,S3,16,2027-01-01,'),
  );
  bill('a,SQS,32', 'a,SES,64');
  expect(await spend()).toBe(127);
  for (const _ of ['once', 'again']) {
    expect(bill('a,S3,1', 'a,EC2,2').replaced).toEqual({ lines: 3, usd: 7 });
    expect(await spend()).toBe(123);
  }
  removeImport(ledger, listImports(ledger)[0].id);
  expect(await spend()).toBe(127);
  bill('a,S3,1');
  expect(await spend()).toBe(127);
});

test.each([
  ['storage alone', focusBill('a,S3,1,2027-01-02,2027-01-03'), 6],
  ['an earlier hour', focusBill('a,Amazon Bedrock,1,2027-01-02T10:00Z,2027-01-02T11:00Z'), 6],
  ['a later hour', focusBill('a,Amazon Bedrock,1,2027-01-02T12:05Z,2027-01-02T13:05Z'), 6],
  ['a day in another zone', focusBill('a,Amazon Bedrock,1,2027-01-01T18:30Z,2027-01-02T18:30Z'), 1],
  ['a month in one line', focusBill('a,Amazon Bedrock,1,2027-01-01,2027-02-01'), 1],
  ['a month in a table', 'date,vendor,item,cost\nJan 2027,aws,Bedrock,1', 1],
])("a cloud's bill for %s neither hides nor doubles the tokens at noon", async (_, bill, spend) => {
  append('one.jsonl', { ...KEY, provider: 'bedrock' }, answer('a'));
  importText(bill, { kind: 'cloud' });
  expect((await ask()).totals.spend_usd).toBe(spend);
});
