import { lookUp } from '../../../shared/parse.ts';
import type { FailureSignal } from '../../../shared/sessions/observe.ts';
import { FAILURE_KINDS, type FailureKind } from '../../../shared/sessions/session.ts';
import { label } from '../../../shared/text.ts';
import { iso, SECOND } from '../../../shared/time.ts';
import { resetTimeIn } from '../reset-time.ts';

/** A failure as a transcript line or a StopFailure hook gives it. Only the line has `status` and `quota`. */
export interface ReportedFailure {
  error: string | undefined;
  text: string;
  at: string;
  status?: number;
  quota?: { resetsAt?: number; rateLimitType?: string };
}

const OTHER_NAMES: Record<string, FailureKind> = {
  oauth_org_not_allowed: 'authentication_failed',
  verification_required: 'authentication_failed',
  cloud_credential_error: 'authentication_failed',
};

// "API Error: Repeated 529 Overloaded errors.", which the CLI files under server_error.
const OVERLOADED = /\b529\b|\boverloaded/i;
// "Prompt is too long · the request is ~1250000 tokens (limit 1000000)", filed under invalid_request.
const OVERFLOW = /prompt is too long/i;
// "You've hit your 5-hour limit · resets 2:45pm (UTC)", "Claude AI usage limit reached|1798901149"
const LIMIT = /you've hit your .{0,80}limit|limit reached/i;
// "You've hit your Opus limit · resets Jan 5, 3pm (UTC)", with rateLimitType "seven_day_opus".
const ONE_MODEL = /^seven_day_(?:opus|sonnet)$|hit your (?:weekly )?(?:opus|sonnet|fable)\b/i;

function kindOf({ error = '', text, status }: ReportedFailure): FailureKind {
  if (OVERFLOW.test(text)) return 'context_overflow';
  const named = FAILURE_KINDS.find((kind) => kind === error) ?? lookUp(OTHER_NAMES, error) ?? 'unknown';
  if (named !== 'server_error' && named !== 'unknown') return named;
  if (status === 529 || OVERLOADED.test(text)) return 'overloaded';
  return status === 429 || LIMIT.test(text) ? 'rate_limit' : named;
}

export function classifyFailure(failure: ReportedFailure): FailureSignal {
  const { text, quota, at } = failure;
  const reason = kindOf(failure);
  const signal: FailureSignal = { is: 'failure', reason, message: label(text, 500), resets_at: null };
  if (reason !== 'rate_limit') return signal;
  return {
    ...signal,
    resets_at: quota?.resetsAt ? iso(quota.resetsAt * SECOND) : resetTimeIn(text, at),
    reach: ONE_MODEL.test(quota?.rateLimitType ?? text) ? 'model' : 'account',
  };
}
