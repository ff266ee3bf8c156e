import type { Quantities } from '../../shared/costs/prices.ts';
import type { Billing } from '../../shared/sessions/session.ts';

/** What responses have in common with their neighbours. */
export interface Circumstances {
  session: string;
  directory: string;
  model: string;
  /** The service tier, as `tariffOf` takes it. */
  tier: string;
  billing: Billing;
  /** Whose bill it would be on, as an imported statement names the vendor. Empty when unknown. */
  vendor: string;
}

/** One call of a model. */
export interface ModelResponse extends Circumstances, Quantities {
  /** The same wherever the response is repeated. */
  id: string;
  /** In ms since the epoch. */
  at: number;
  /** True for a line that says it repeats another session's. */
  copied: boolean;
}

/** What a file's lines have said so far. It is saved with the file's bookmark. */
export interface Known extends Circumstances {
  /** The latest response that had a line of its own. */
  latest?: ModelResponse;
  /** The tokens in the latest running total. */
  runningTotal?: number;
  /** The file continues another session. */
  isFork?: boolean;
}

export const UNREADABLE = 'unreadable';

export type Reading = ModelResponse | typeof UNREADABLE | undefined;

/** How one vendor's files tell of tokens. */
export interface UsageReader {
  /** Where the agent keeps its files in this environment. */
  home(): string;
  /** The folders in a home that hold `.jsonl` files, at any depth. */
  folders: string[];
  /**
   * Every line that `read` has a use for holds one of these, and other lines are not parsed. Each ends with the quote
   * that closes a key or a value, which inside a message would be escaped, and starts with a rare byte, for speed.
   */
  markers: string[];
  /** `known` is what the file's earlier lines said, and the place to note what this one says. */
  read(line: Record<string, unknown>, known: Known): Reading;
}

/** No response comes near it, and sums of it stay exact. */
const MOST_TOKENS = 1e10;
const LAST_TIME = Date.UTC(9000, 0);

/** Zero for a count that is left out, and NaN for one that is no count. */
export function countOf(value: unknown): number {
  const count = value ?? 0;
  return typeof count === 'number' && Number.isInteger(count) && count >= 0 && count <= MOST_TOKENS ? count : NaN;
}

/** Nothing for a response that used nothing, such as an error that the CLI wrote itself. */
export function checked(response: ModelResponse): Reading {
  const { id, at, input, output, cache_read, cache_write, cache_write_1h, web_searches } = response;
  const total = input + output + cache_read + cache_write + cache_write_1h + web_searches;
  if (total === 0) return undefined;
  return total > 0 && id && at > 0 && at < LAST_TIME ? response : UNREADABLE;
}
