import type { Paths } from '../setup/paths.ts';
import type { SelfCheck } from '../upkeep/service.ts';
import { connectToRelay } from './client.ts';

export type RunningRelay = SelfCheck & { url: string };

/** What the relay on a state directory says of itself. Null when none answers. */
export async function runningRelay(paths: Paths): Promise<RunningRelay | null> {
  try {
    const client = connectToRelay(paths);
    return { ...(await client.get<SelfCheck>('self-check')), url: client.url };
  } catch {
    return null;
  }
}

export function describeRunning(relay: RunningRelay | null, log: string | null): string {
  if (relay?.is_service) return `Running on ${relay.url}`;
  if (relay) return `Waits for the next login, as a relay started by hand is running on ${relay.url}`;
  return `Not running.${log ? ` See: ${log}` : ''}`;
}
