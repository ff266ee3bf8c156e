import * as z from 'zod';
import type { UsageWindow } from '../../../shared/sessions/headroom.ts';
import { iso, SECOND } from '../../../shared/time.ts';

const window = z.object({
  used_percent: z.number(),
  window_minutes: z.number().nullish(),
  resets_at: z.number().positive().max(1e11).nullish().catch(null),
});

export const limitsSchema = z.object({
  limit_id: z.string().nullish(),
  primary: window.nullish(),
  secondary: window.nullish(),
});

/** A plan's limits, as the last response's headers gave them. */
export type Limits = z.infer<typeof limitsSchema>;

/** Some models have a limit of their own, under another id. */
export function coversAccount({ limit_id }: Limits): boolean {
  return (limit_id ?? 'codex') === 'codex';
}

function nameOf(minutes: number): string {
  if (minutes === 10_080) return 'weekly';
  if (minutes % 1440 === 0) return `${minutes / 1440}-day`;
  return minutes % 60 === 0 ? `${minutes / 60}-hour` : `${minutes}-minute`;
}

export function windowsOf({ primary, secondary }: Limits): UsageWindow[] {
  return Object.entries({ primary, secondary }).flatMap(([rank, limit]) => {
    if (!limit) return [];
    return {
      name: limit.window_minutes ? nameOf(limit.window_minutes) : rank,
      used: Math.min(Math.max(limit.used_percent / 100, 0), 1),
      resets_at: limit.resets_at ? iso(limit.resets_at * SECOND) : null,
    };
  });
}

/** Work can go on only when the last of the spent windows resets. */
export function resetOf(limits: Limits, at: string): string | undefined {
  return windowsOf(limits)
    .flatMap(({ used, resets_at }) => (used === 1 && resets_at && resets_at > at ? resets_at : []))
    .sort()
    .at(-1);
}
