import type { Adapter, AgentSetup } from './adapter.ts';
import { airlock } from './airlock/index.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { generic } from './generic/index.ts';

/** A new agent is one folder and one entry here. */
export function createAdapters(setup: AgentSetup): Adapter[] {
  const claude = claudeCode(setup);
  return [claude, codex(setup), airlock(setup, claude), generic()];
}
