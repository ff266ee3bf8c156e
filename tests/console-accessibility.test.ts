import axe from 'axe-core';
import type { Page } from 'puppeteer';
import { expect, test } from 'vitest';
import { inEveryLook } from '../scripts/lib/capture.ts';
import { tour } from '../scripts/lib/tour.ts';
import { MINUTE } from '../shared/time.ts';

/** A theme changes only colours, so the other rules run once for each width. */
const ABOUT_COLOUR = ['color-contrast', 'link-in-text-block'];

/** Only grave findings fail the test, and a finding is as grave as its rule. */
const GRAVE = axe._audit.rules
  .filter(({ impact, enabled, tags }) => /serious|critical/.test(impact) && enabled && !tags.includes('experimental'))
  .map(({ id }) => id);

/** The rail is the same beside every view, so only these check it. */
const WITH_RAIL = ['sessions', 'deck'];

async function violations(page: Page, skipped: string, rules: string[]): Promise<string[]> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  return page.evaluate(
    async (exclude, runOnly) => {
      const { violations } = await window.axe.run(
        { exclude },
        { runOnly, resultTypes: ['violations'], preload: false },
      );
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target, any }) => `${id} at ${target}: ${any[0]?.message}`),
      );
      const overflow = document.documentElement.scrollWidth - innerWidth;
      return overflow > 0 ? [...found, `${overflow} px wider than the window`] : found;
    },
    skipped,
    rules,
  );
}

/** Presses Tab from the first control to the last, and names those that it skips or on which it shows no ring. */
async function keyboardFaults(page: Page, skipped: string): Promise<string[]> {
  await using walk = await page.evaluateHandle((skipped) => {
    const scope = document.querySelector('dialog:modal') ?? document.body;
    const controls = [
      ...scope.querySelectorAll<HTMLElement>('a, button, input, select, textarea, summary, [tabindex]'),
    ];
    // Arrow keys reach the other members of a group.
    const apart = `:disabled, [tabindex="-1"], [type="radio"]:not(:checked), :is(${skipped}) *, ${skipped}`;
    const [first, ...others] = controls.filter((one) => one.checkVisibility() && !one.matches(apart));
    const before = document.activeElement;
    const unseen = new Set(others);
    const done = new AbortController();
    const isRinged = (one: Element) => getComputedStyle(one).outlineStyle !== 'none';
    function onFocus({ target }) {
      if (isRinged(target) || isRinged(target.parentElement)) unseen.delete(target);
    }
    addEventListener('focusin', onFocus, { signal: done.signal });
    first?.focus();
    return { unseen, before, done };
  }, skipped);
  const left = () => walk.evaluate(({ unseen }) => unseen.size);
  // A date field takes several presses, and so a round may fall short.
  for (let round = 0; round < 8; round++) {
    const presses = await left();
    if (!presses) break;
    // Sent together, they still arrive in order, but need no frame each.
    await Promise.all(Array.from({ length: presses }, () => page.keyboard.press('Tab')));
  }
  return walk.evaluate(({ unseen, before, done }) => {
    done.abort();
    document.activeElement?.blur();
    before?.focus();
    return [...unseen].filter((one) => one.isConnected).map((one) => `Tab misses ${one.outerHTML.slice(0, 120)}`);
  });
}

test('every view passes axe in both themes and widths, fits the window, and can be used by keyboard', {
  timeout: 6 * MINUTE,
}, async () => {
  const faults: string[] = [];
  const seen: string[] = [];
  await tour(async (page, view) => {
    seen.push(view);
    const skipped = WITH_RAIL.includes(view) ? 'noscript' : '.shell > .rail, .skip';
    await inEveryLook(page, async (width, theme) => {
      const found = await violations(page, skipped, theme === 'dark' ? ABOUT_COLOUR : GRAVE);
      faults.push(...found.map((fault) => `${view} ${width} ${theme}: ${fault}`));
    });
    faults.push(...(await keyboardFaults(page, skipped)).map((fault) => `${view}: ${fault}`));
  });
  expect(faults).toEqual([]);
  expect(seen).toEqual(expect.arrayContaining(['gate', 'sessions', 'deck', 'costs', 'job', 'permission', 'popup']));
});
