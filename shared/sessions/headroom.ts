/** One of a plan's usage limits. */
export interface UsageWindow {
  /** Such as "5-hour" or "weekly". */
  name: string;
  /** From 0 to 1. */
  used: number;
  resets_at: string | null;
}
