import type { Scope } from './api.ts';

export const PRESET_NAMES = ['jobs', 'read_only', 'workflows'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** What can be created over HTTP. None has `admin`, so no token can make its own successor. */
export const PRESETS: Record<PresetName, { title: string; allows: string; scopes: Scope[] }> = {
  jobs: {
    title: 'Jobs and conversations',
    allows: 'Reads sessions, sends completions and jobs, and follows its own.',
    scopes: ['read', 'submit'],
  },
  read_only: {
    title: 'Read-only inspection',
    allows: 'Reads sessions and status, and starts nothing.',
    scopes: ['read'],
  },
  workflows: {
    title: 'Jobs and workflows',
    allows: 'Reads sessions, sends completions and jobs, and runs your templates.',
    scopes: ['read', 'submit', 'workflows'],
  },
};

export interface TokenRecord {
  /** Null for a console tab's token. */
  name: string | null;
  scopes: Scope[];
  profiles: string[];
  /** The id of the one project that it may read and report into. */
  project?: string;
  created_at: string;
  expires_at: string | null;
}

/** An entry of GET /v1/bridge/admin/tokens */
export interface AppToken extends TokenRecord {
  name: string;
}

/** A preset's title, or else the scopes themselves. */
export function accessOf({ scopes }: Pick<TokenRecord, 'scopes'>): string {
  const key = (list: Scope[]) => list.toSorted().join();
  return Object.values(PRESETS).find((preset) => key(preset.scopes) === key(scopes))?.title ?? scopes.join(', ');
}
