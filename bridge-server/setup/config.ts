import { resolve } from 'node:path';
import * as z from 'zod';
import { costSettings } from '../../shared/costs/settings.ts';
import { profileName, profileSchema } from '../../shared/jobs/profile.ts';
import { namedActionsSchema } from '../../shared/named-actions/declaration.ts';
import { parse } from '../../shared/parse.ts';
import { LONGEST_HOLD } from '../../shared/permissions/prompt.ts';
import { MINUTE } from '../../shared/time.ts';
import { readJsonFile } from './json-file.ts';
import { expandTilde, type Paths } from './paths.ts';

const billing = z.enum(['flat', 'metered', 'unknown']);

const modelSettings = z.strictObject({
  source: z.string().optional(),
  provider: z.string().optional(),
  billing: billing.optional(),
  context_window: z.int().positive().optional(),
  hidden: z.boolean().optional(),
});

const host = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9.-]+(:\d+)?$/, 'Expected a host name such as deck.example.com, without https://');

const schema = z.strictObject({
  actions: namedActionsSchema,
  allowed_hosts: z.array(host).default([]),
  audit_log: z.string().min(1).optional(),
  billing: z.record(z.string(), billing).default({}),
  concurrency: z
    .strictObject({ agent: z.int().positive().default(4), inference: z.int().positive().default(8) })
    .prefault({}),
  costs: costSettings,
  models: z.record(z.string(), modelSettings).default({}),
  notify: z.array(z.string()).default([]),
  permission_timeout_minutes: z
    .number()
    .positive()
    .max(LONGEST_HOLD / MINUTE)
    .default(60),
  prefer: z.array(z.string()).default([]),
  profiles: z.record(profileName, profileSchema).default({}),
  recent_hours: z.number().positive().max(8760).default(24),
  retention_days: z.number().positive().max(3650).default(30),
  terminal: z.array(z.string()).min(1).optional(),
});

export type Config = z.infer<typeof schema> & { audit_log: string };

export function loadConfig(paths: Paths): Config {
  const config = parse(schema, readJsonFile(paths.config).value, `Correct ${paths.config}.`);
  return { ...config, audit_log: resolve(paths.home, expandTilde(config.audit_log ?? paths.auditLog)) };
}
