import { expect, test } from 'vitest';
import { narrowest, restrictionsIn } from './permissions.ts';

const kept = (...args: string[]) => restrictionsIn({ args, exact: true });

test('a resumed mode is never wider than the old one, even when that is unknown', () => {
  expect(narrowest('plan', 'auto')).toBe('plan');
  expect(narrowest('bypassPermissions')).toBe('auto');
  expect(narrowest('a-new-mode', 'auto')).toBe('default');
  expect(narrowest(null, 'acceptEdits')).toBe('default');
});

test('flags that restrict are kept, and those that allow or are prompt text are not', () => {
  expect(
    kept('--disallowedTools', 'Bash(git *)', 'Edit', '--allowedTools', 'Write', '--bare', 'Hi', '--', '--tools'),
  ).toEqual(['--disallowedTools=Bash(git *)', '--disallowedTools=Edit', '--bare']);
  expect(kept('--tools', '')).toEqual(['--tools=']);
});

test('a credential in inline settings is not kept', () => {
  const settings = JSON.stringify({ env: { ANTHROPIC_API_KEY: 'secret' }, permissions: { deny: ['Bash'] } });
  expect(kept('--settings', settings)).toEqual(['--settings={"permissions":{"deny":["Bash"]}}']);
});

test('flags that cannot be told exactly are unknown, not absent', () => {
  expect(restrictionsIn({ args: ['--tools', 'Read'], exact: false })).toBeNull();
  expect(kept('--settings', '{broken')).toBeNull();
});
