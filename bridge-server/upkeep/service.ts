import { get, type Route } from '../http/route.ts';
import type { Config } from '../setup/config.ts';
import { type Held, holdRestoredWork } from './backup/hold.ts';
import type { Surroundings } from './surroundings.ts';

export interface SelfCheck extends Surroundings {
  pid: number;
  /** Whether the login service started this relay. */
  is_service: boolean;
}

/** Call it before anything waits, so that no restored work gets a turn first. */
export async function startUpkeep(parts: Held & { config: Config; isService: boolean }): Promise<{ routes: Route[] }> {
  await holdRestoredWork(parts);
  async function selfCheck(): Promise<SelfCheck> {
    const { surroundings } = await import('./surroundings.ts');
    return { ...surroundings(parts.config), pid: process.pid, is_service: parts.isService };
  }
  return { routes: [get('/relay/api/self-check', 'owner', selfCheck)] };
}
