import { argumentsOf } from '../processes.ts';

const AIRLOCK_PLUGIN = /--plugin-dir[ =].*[\\/]plugins[\\/]airlock(?: |$)/;

/** Airlock gives every Claude Code its plugin. The environment would say more, but it also holds credentials. */
export function wasLaunchedByAirlock(pid: number): boolean {
  const args = argumentsOf(pid)?.args ?? [];
  return AIRLOCK_PLUGIN.test(args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).join(' '));
}
