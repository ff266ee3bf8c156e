import { expect, test } from 'vitest';
import { verbsOpenTo } from './abilities.ts';

test.for([
  ['token', ['read'], [], []],
  ['token', ['read', 'control'], ['codex'], ['cancel']],
  ['token', ['read', 'submit'], ['claude'], ['cancel']],
  ['token', ['read', 'submit'], ['codex'], ['resume', 'cancel']],
  ['console', ['read', 'control'], [], ['resume', 'cancel']],
])('on a paused native job, a %s with %j for %j is offered %j', ([kind, scopes, profiles, offered]) => {
  const job = { verbs: ['resume', 'cancel'], mode: 'agent', profile: 'codex' };
  expect(verbsOpenTo({ kind, scopes, profiles }, job)).toEqual(offered);
});
