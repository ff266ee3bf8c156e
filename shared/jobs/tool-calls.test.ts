import { expect, test } from 'vitest';
import { toolCallsOf } from './tool-calls.ts';

const seen = (attempt: number, status: string, more = {}) => ({ data: { call_id: 'a', attempt, status, ...more } });

test('a call with no result is interrupted once its attempt is over, even if its id comes again', () => {
  const events = [seen(1, 'started'), seen(2, 'started')];
  const statuses = (status: string) => toolCallsOf(events, { attempts: 2, status }).map((call) => call.status);
  expect(statuses('running')).toEqual(['interrupted', 'started']);
  expect(statuses('canceled')).toEqual(['interrupted', 'interrupted']);
});

test('an end keeps what only the start said', () => {
  const events = [seen(1, 'started', { command: 'make' }), seen(1, 'failed', { exit_code: 2 })];
  expect(toolCallsOf(events, { attempts: 1, status: 'failed' })).toMatchObject([
    { command: 'make', exit_code: 2, status: 'failed', records: events },
  ]);
});
