import { join } from 'node:path';
import * as z from 'zod';
import { lookUp } from '../../../shared/parse.ts';
import type { PermissionLevel } from '../../../shared/sessions/permissions.ts';
import type { Session } from '../../../shared/sessions/session.ts';
import { readJsonFile } from '../../setup/json-file.ts';
import type { Portable } from '../adapter.ts';
import { notesOf } from './notes.ts';
import { narrowest } from './permissions.ts';
import { continuationOf, projectSettings } from './resume.ts';

export const MODE_OF_LEVEL: Record<PermissionLevel, string> = {
  read_only: 'plan',
  ask: 'default',
  edit: 'acceptEdits',
  auto: 'auto',
};
const LEVEL_OF_MODE: Record<string, PermissionLevel> = { default: 'ask', acceptEdits: 'edit', auto: 'auto' };

const rules = z.array(z.unknown()).default([]);
const settingsSchema = z.object({ permissions: z.object({ deny: rules, ask: rules }).optional() });

function hasRules(path: string): boolean {
  try {
    const { permissions } = settingsSchema.parse(readJsonFile(path).value);
    return Boolean(permissions?.deny.length || permissions?.ask.length);
  } catch {
    return true;
  }
}

export function portable(source: string, mainFolder: string, folderOf: (session: Session) => string): Portable {
  return {
    destination: () => ({ source, folder: mainFolder }),

    transcriptOf(session) {
      const path = notesOf(session).transcript;
      return path ? { source, path, folder: folderOf(session) } : null;
    },

    /** Another agent knows nothing of our deny rules and flags, so where there may be any, it has to ask. */
    levelOf(session) {
      const settings = [join(folderOf(session), 'settings.json'), ...projectSettings(session)];
      const isRestricted = notesOf(session).restrictions?.length !== 0 || settings.some(hasRules);
      return (
        lookUp(LEVEL_OF_MODE, narrowest(session.permission_mode, isRestricted ? 'default' : 'auto')) ?? 'read_only'
      );
    },

    arrival(level, earlier) {
      const before = earlier && continuationOf(earlier);
      const permission_mode = narrowest(MODE_OF_LEVEL[level], before?.permission_mode ?? 'auto');
      const restrictions = before?.restrictions ?? [];
      const fields = [{ label: 'Permissions', value: [`${permission_mode} mode`, ...restrictions].join(' ') }];
      return { kind: 'launch', permission_mode, restrictions, fields };
    },
  };
}
