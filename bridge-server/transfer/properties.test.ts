import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Tally } from '../../shared/handoffs/transfer.ts';
import { Scratch, timesIn } from '../../tests/transfer/scratch.ts';
import { call, type Happening, prompt, reply, type Source } from '../../tests/transfer/transcripts.ts';

const SEED = 20_250_101;

const source = fc.constantFrom<Source>('claude-code', 'codex');
const awkward = fc.constantFrom(
  '',
  ' ',
  '\n',
  '\u00a0',
  '\ud83d',
  '\udc00',
  '😀',
  '测试',
  'é',
  '"',
  '\\',
  '\0',
  'word ',
);
const short = fc.array(fc.oneof(awkward, fc.string()), { maxLength: 6 }).map((parts) => parts.join(''));
const long = fc.tuple(short, fc.integer({ min: 20, max: 600 })).map(([part, times]) => part.repeat(times));
const text = fc.oneof({ arbitrary: short, weight: 3 }, long);

const toolCall = fc.record({
  id: fc.oneof(fc.constantFrom('a', 'b', '', 'call_carried_1', 'x'.repeat(80)), short),
  name: fc.oneof(fc.constantFrom('Edit', 'TodoWrite', 'update_plan', 'mcp.server/tool'), short),
  input: fc.dictionary(short, fc.oneof(text, fc.jsonValue(), fc.array(text))),
  output: fc.option(
    text.map((body) => body && `OUTPUT ${body}`),
    { nil: undefined },
  ),
});

const said = (is: Exclude<Happening['is'], 'calls'>, start: string) =>
  text.map((body): Happening => ({ is, text: start + body }));

const happening = fc.oneof(
  said('prompt', 'Typed '),
  said('queued', 'Queued '),
  said('reply', ''),
  said('thinking', 'PRIVATE'),
  said('injected', 'PRIVATE'),
  said('limit', 'PRIVATE'),
  said('compaction', 'SUMMARY '),
  { weight: 4, arbitrary: fc.array(toolCall, { maxLength: 3 }).map((calls): Happening => ({ is: 'calls', calls })) },
);
const happenings = fc.array(happening, { maxLength: 30, size: 'max' });
const conversation = fc.tuple(happenings, said('prompt', 'Typed '), happenings).map((parts) => parts.flat());

const typedIn = (all: Happening[]) =>
  all.flatMap((one) => (one.is === 'prompt' || one.is === 'queued' ? [one.text.toWellFormed()] : []));

const countOf = (tallies: Tally[], kind: RegExp) =>
  tallies.reduce((sum, { what, count }) => sum + (kind.test(what) ? count : 0), 0);

test('any conversation gives a valid history within half of any window, and tallies that add up', async () => {
  const window = fc.oneof(fc.integer({ min: 2000, max: 12_000 }), fc.integer({ min: 2000, max: 200_000 }));
  const property = fc.asyncProperty(conversation, source, source, window, async (all, from, to, window) => {
    using scratch = new Scratch();
    const { summary, tokens, asUser, prompts, text } = await scratch.move(scratch.session(from, all), to, { window });
    expect(tokens).toBeLessThanOrEqual(summary.tokens);
    expect(summary.tokens).toBeLessThanOrEqual(window / 2);
    expect(text).not.toContain('PRIVATE');
    expect(asUser.join()).not.toMatch(/OUTPUT|SUMMARY/);

    const typed = typedIn(all);
    const tallies = [...summary.carried, ...summary.shortened, ...summary.dropped];
    const whole = prompts.filter((carried) => typed.includes(carried));
    expect(prompts.at(-1)?.slice(0, 6)).toBe(typed.at(-1)?.slice(0, 6));
    expect(countOf(summary.carried, /^instructions/)).toBe(whole.length);
    expect(countOf(summary.shortened, /^instructions/)).toBe(prompts.length - whole.length);
    expect(countOf(tallies, /^instructions/)).toBe(typed.length);
    expect(countOf(tallies, /^(?:tool calls|plans)/)).toBe(
      all.flatMap((one) => ('calls' in one ? one.calls : [])).length,
    );
    // No UTF-16 unit is reckoned at more than two tokens.
    const surelyFits = typed.reduce((sum, { length }) => sum + 2 * length + 30, 300) <= window / 2;
    if (surelyFits) expect(prompts).toEqual(typed);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('over any number of trips, no instruction is lost or repeated, and no note piles up', async () => {
  const stays = fc.array(happenings, { minLength: 2, maxLength: 5 });
  const window = fc.constantFrom(8000, 40_000, 50_000_000);
  const property = fc.asyncProperty(source, stays, window, async (start, stays, window) => {
    using scratch = new Scratch();
    let session = scratch.session(start, [prompt('The task')]);
    let own: { transcript: typeof session; since: string } | undefined;
    const typed = ['The task'];
    for (const [trip, stay] of stays.entries()) {
      const brief = stay.map((one) => (typedIn([one]).length ? prompt(`Rule ${typed.length}`) : one));
      typed.push(...typedIn(brief));
      scratch.carryOn(session, [...brief, call('Bash', {}, `Result ${trip}.`), reply(`Answer ${trip}.`)]);
      const moved = await scratch.move(session, session.source === 'codex' ? 'claude-code' : 'codex', { own, window });
      expect(moved.prompts).toEqual(typed);
      expect(moved.tokens).toBeLessThanOrEqual(window / 2);
      expect(timesIn(moved.text, '[Bridgedeck]')).toBe(1);
      const allFits = window > 1e6 && !stays.flat().some(({ is }) => is === 'compaction');
      for (let earlier = 0; earlier <= trip; earlier++) {
        const times = [timesIn(moved.text, `Result ${earlier}.`), timesIn(moved.text, `Answer ${earlier}.`)];
        if (allFits) expect(times).toEqual([1, 1]);
        else expect(Math.max(...times)).toBeLessThanOrEqual(1);
      }
      own = { transcript: session, since: moved.now };
      session = moved.session;
      scratch.carryOn(session, [prompt('[Bridgedeck] Carry on.')]);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 50 });
});
