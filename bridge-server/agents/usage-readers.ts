import { claudeCodeUsage } from './claude-code/usage.ts';
import { codexUsage } from './codex/usage.ts';
import type { UsageReader } from './usage-reader.ts';

/** By source. They stand apart from the adapters, so that a thread can load them alone. */
export const USAGE_READERS: Record<string, UsageReader> = { 'claude-code': claudeCodeUsage, codex: codexUsage };
