import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { profileSchema } from '../../shared/jobs/profile.ts';
import { loadProfiles } from './profiles.ts';

test('a job that was asked for in the home folder gets no fallback that acts unasked', () => {
  const profiles = {
    main: profileSchema.parse({ worker: 'claude-code', fallbacks: ['spare'] }),
    spare: profileSchema.parse({ worker: 'codex', permissions: 'auto' }),
  };
  const fallbacks = loadProfiles({ profiles }, '/srv/project', 'config.json').fallbacksOf('main', homedir());
  expect(fallbacks).toMatchObject([{ permissions: 'ask' }]);
});

test.each([
  [{ permissions: 'read_only' }, 'read_only'],
  [{ permissions: 'edit' }, 'edit'],
  [{ directory: homedir() }, 'ask'],
  [{}, 'auto'],
])('the Codex fallback of a profile with %o runs as %s', (settings, permissions) => {
  const profiles = {
    main: profileSchema.parse({ worker: 'claude-code', fallbacks: ['spare'], ...settings }),
    spare: profileSchema.parse({ worker: 'codex' }),
  };
  expect(loadProfiles({ profiles }, '/srv/project', 'config.json').fallbacksOf('main')).toMatchObject([
    { permissions },
  ]);
});
