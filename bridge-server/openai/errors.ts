import type { Refusal } from '../../shared/refusal.ts';
import { json } from '../http/app.ts';

/** What becomes an error in OpenAI's shape. */
export interface ApiError {
  status: number;
  code: string;
  message: string;
  param?: string;
  /** In seconds. */
  retryAfter?: number;
  /** Whether sending the same request again soon is both safe and of any use. */
  mayRetry: boolean;
}

const FULL_QUEUE_WAIT_SECONDS = 5;

const TYPES: Record<number, string> = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' };

/** Clients branch on these names. Any other code is ours, in lower case. */
const OPENAI_CODES: Record<string, string> = {
  NOT_CONNECTED: 'invalid_api_key',
  PROFILE_NOT_FOUND: 'model_not_found',
  rate_limit: 'rate_limit_exceeded',
  context_overflow: 'context_length_exceeded',
};

export function errorBody({ status, code, message, param }: ApiError) {
  const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { error: { message, type, param: param ?? null, code: OPENAI_CODES[code] ?? code.toLowerCase() } };
}

export function errorResponse(error: ApiError): Response {
  const response = json(errorBody(error), error.status);
  if (error.retryAfter) response.headers.set('Retry-After', String(error.retryAfter));
  // Without this header, OpenAI's clients send a request again after any 409, 429 or 5xx.
  if (!error.mayRetry) response.headers.set('X-Should-Retry', 'false');
  return response;
}

export function refuseAsOpenAi({ code, message, hint }: Refusal, status: number): Response {
  return errorResponse({
    status,
    code,
    message: `${message.replace(/\.?$/, '.')} ${hint}`,
    param: code === 'INVALID_INPUT' ? /^([\w.-]+): /.exec(message)?.[1] : undefined,
    retryAfter: status === 429 ? FULL_QUEUE_WAIT_SECONDS : undefined,
    mayRetry: status === 429 || status === 503,
  });
}
