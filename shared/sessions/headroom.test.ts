import { expect, test } from 'vitest';
import { after, HOUR, MINUTE } from '../time.ts';
import { payerOf } from './cooldown.ts';
import { headroomOf, type Meter, measure } from './headroom.ts';
import { newSession } from './session.ts';

const NOW = '2027-01-02T12:00:00.000Z';
const RESET = after(NOW, HOUR);
const session = newSession({ id: 'a', source: 'codex', realm: 'local' }, NOW);

/** Feeds readings in turn, and gives the meters and the warnings that they raised. */
function read(readings: [used: number, resets_at?: string][], history = false) {
  let meters: Meter[] = [];
  const warnings = readings.flatMap(([used, resets_at = RESET]) => {
    const observations = [{ at: NOW, usage: [{ name: '5-hour', used, resets_at }] }];
    const changes = measure(meters, session, { observations, history }, NOW);
    meters = changes.meters ?? meters;
    return changes.events?.map(({ summary }) => /\d+%/.exec(summary)?.[0]) ?? [];
  });
  return { meters, warnings };
}

test("an idle session's old reading neither lowers the meter nor warns again", () => {
  const { meters, warnings } = read([[0.81], [0.4], [0.82], [0.9, after(RESET, -2 * HOUR + MINUTE)]]);
  expect(meters).toMatchObject([{ used: 0.82 }]);
  expect(warnings).toEqual(['81%']);
});

test('a reset time that drifts is the same window, and the next window warns afresh', () => {
  expect(read([[0.81], [0.83, after(RESET, MINUTE)], [0.8, after(RESET, 5 * HOUR)]]).warnings).toEqual(['81%', '80%']);
});

test('history fills the meter without a warning', () => {
  expect(read([[0.97]], true)).toMatchObject({ meters: [{ used: 0.97 }], warnings: [] });
});

test('a window that has reset no longer counts against headroom', () => {
  const { meters } = read([[0.75]]);
  expect([NOW, RESET].map((time) => headroomOf(meters, payerOf(session), time))).toEqual([0.25, null]);
});
