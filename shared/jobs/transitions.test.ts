import { expect, test } from 'vitest';
import { afterAttempt, obey, takeFollowUp, VERBS } from './transitions.ts';

const NOW = '2027-01-02T12:00:00.000Z';
const jobIn = (status: string, more = {}) => ({
  ...{ id: 'job-1', mode: 'agent', background: true, session_id: 'old', attempts: 1, limits_met: 0, has_images: false },
  ...{ status, paused_for: null, ...more },
});
const limit = (resets_at = null) => ({ is: 'failed', error: { code: 'rate_limit', message: 'Limit', resets_at } });

test.each([
  ['queued', { pause: 'paused', cancel: 'canceled' }],
  ['running', { pause: 'pause_requested', cancel: 'cancel_requested' }],
  ['pause_requested', { cancel: 'cancel_requested' }],
  ['paused', { resume: 'queued', cancel: 'canceled' }],
  ['cancel_requested', {}],
  ['succeeded', {}],
  ...['failed', 'interrupted', 'timed_out', 'canceled'].map((status) => [status, { retry: 'queued' }]),
])('a %s job takes only its own verbs', (status, allowed) => {
  for (const verb of VERBS) {
    if (allowed[verb]) expect(obey(jobIn(status), verb).status).toBe(allowed[verb]);
    else expect(() => obey(jobIn(status), verb)).toThrow(`cannot ${verb}`);
  }
});

test('resume keeps the session, retry does not, and neither repeats images', () => {
  expect(obey(jobIn('paused'), 'resume').session_id).toBe('old');
  expect(obey(jobIn('failed'), 'retry').session_id).toBeNull();
  expect(() => obey(jobIn('failed', { has_images: true }), 'retry')).toThrow('images');
  expect(() => takeFollowUp(jobIn('interrupted', { has_images: true }))).toThrow('images');
  expect(takeFollowUp(jobIn('succeeded', { has_images: true })).status).toBe('queued');
});

test('three limits park a job until the reset, and the fourth needs the person', () => {
  const reset = '2027-01-02T17:00:00.000Z';
  const parked = [0, 1, 2, 3].map((limits_met) =>
    afterAttempt(jobIn('running', { limits_met }), limit(reset), false, NOW),
  );
  expect(parked.map(({ paused_for, retryAt }) => [paused_for, retryAt])).toEqual([
    ...Array(3).fill(['limit', reset]),
    ['needs_you', null],
  ]);
  expect(afterAttempt(jobIn('running'), limit(), false, NOW).retryAt).toBe('2027-01-02T12:01:00.000Z');
});

test('a caller that waits gets the limit as a failure, and a pause that was asked for never ends by itself', () => {
  expect(afterAttempt(jobIn('running', { background: false }), limit(), false, NOW).status).toBe('failed');
  expect(afterAttempt(jobIn('pause_requested'), limit(), false, NOW)).toMatchObject({
    paused_for: 'person',
    retryAt: null,
  });
  expect(obey(jobIn('paused', { paused_for: 'limit', retryAt: NOW }), 'pause')).toMatchObject({ retryAt: null });
});

test('a follow-up is held while the job runs, and runs next', () => {
  expect(takeFollowUp(jobIn('running')).status).toBe('running');
  expect(afterAttempt(jobIn('running'), { is: 'answered' }, true, NOW).status).toBe('queued');
  expect(afterAttempt(jobIn('cancel_requested'), { is: 'answered' }, true, NOW).status).toBe('canceled');
  expect(() => takeFollowUp(jobIn('succeeded', { mode: 'inference' }))).toThrow('no follow-up');
});
