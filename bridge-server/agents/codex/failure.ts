import * as z from 'zod';
import type { FailureSignal } from '../../../shared/sessions/observe.ts';
import type { FailureKind } from '../../../shared/sessions/session.ts';
import { label } from '../../../shared/text.ts';
import { resetTimeIn } from '../reset-time.ts';
import { coversAccount, type Limits, resetOf } from './limits.ts';

export const errorSchema = z.object({
  message: z.string().catch(''),
  /** A name, or `{"http_connection_failed":{"http_status_code":401}}`. */
  codex_error_info: z
    .union([z.string(), z.record(z.string(), z.object({ http_status_code: z.number().nullish() }))])
    .catch('other'),
});
type TurnError = z.infer<typeof errorSchema>;

const KIND_BY_NAME = new Map<string, FailureKind>([
  ['usage_limit_exceeded', 'rate_limit'],
  ['rate_limit_exceeded', 'rate_limit'],
  ['api_key_spend_limit_exceeded', 'billing_error'],
  ['project_spend_limit_exceeded', 'billing_error'],
  ['organization_spend_limit_exceeded', 'billing_error'],
  ['unauthorized', 'authentication_failed'],
  ['server_overloaded', 'overloaded'],
  ['flex_unavailable', 'overloaded'],
  ['internal_server_error', 'server_error'],
  ['model_not_found', 'model_not_found'],
  ['context_window_exceeded', 'context_overflow'],
]);

const KIND_BY_STATUS: Record<number, FailureKind> = {
  401: 'authentication_failed',
  402: 'billing_error',
  429: 'rate_limit',
};

// "Quota exceeded. Check your plan and billing details.", which Codex files under usage_limit_exceeded.
const NO_CREDIT = /^quota exceeded/i;

function kindOf({ message, codex_error_info: info }: TurnError): FailureKind {
  if (NO_CREDIT.test(message)) return 'billing_error';
  if (typeof info === 'string') return KIND_BY_NAME.get(info) ?? 'unknown';
  const status = Object.values(info)[0]?.http_status_code ?? 0;
  return KIND_BY_STATUS[status] ?? (status >= 500 ? 'server_error' : 'unknown');
}

/** The message gives the reset only to the minute, as in "try again at 3:48 PM", so `limits` come first. */
export function classifyFailure(error: TurnError, limits: Limits | undefined, at: string): FailureSignal {
  const reason = kindOf(error);
  const signal: FailureSignal = { is: 'failure', reason, message: label(error.message, 500), resets_at: null };
  if (reason !== 'rate_limit') return signal;
  // The API's limits per minute are each on one model.
  const isPlanWide = error.codex_error_info === 'usage_limit_exceeded' && (!limits || coversAccount(limits));
  return {
    ...signal,
    resets_at: (limits && resetOf(limits, at)) ?? resetTimeIn(error.message, at),
    reach: isPlanWide ? 'account' : 'model',
  };
}
