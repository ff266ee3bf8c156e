export type ReplyBlock = { type: 'text'; text: string } | { type: 'tool_use'; id: string; name: string; input: object };

export interface Success {
  content: ReplyBlock[];
  /** The text is sent at once, and the rest of the stream only when this settles. */
  held?: Promise<void>;
  headers?: Record<string, string>;
}

export interface ApiError {
  status: number;
  error: { type: string; message: string };
  headers?: Record<string, string>;
}

export type Reply = Success | ApiError;

export function say(text: string): Success {
  return { content: [{ type: 'text', text }] };
}

export function callTool(name: string, input: object): Success {
  return { content: [{ type: 'tool_use', id: `toolu_${crypto.randomUUID().replaceAll('-', '')}`, name, input }] };
}

function failWith(status: number, type: string, message: string, headers?: Record<string, string>): ApiError {
  return { status, error: { type, message }, headers };
}

export const invalidRequest = (message: string) => failWith(400, 'invalid_request_error', message);
export const overloaded = () => failWith(529, 'overloaded_error', 'Overloaded');
export const serverError = () => failWith(500, 'api_error', 'Internal server error');
export const unauthorized = () => failWith(401, 'authentication_error', 'invalid x-api-key');
export const modelNotFound = (model: string) => failWith(404, 'not_found_error', `model: ${model}`);

export const outOfCredit = () =>
  invalidRequest('Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing.');

export const promptTooLong = (tokens = 1_250_000, window = 1_000_000) =>
  invalidRequest(`prompt is too long: ${tokens} tokens > ${window} maximum`);

export function rateLimited(retryAfterSeconds?: number): ApiError {
  const message = 'Number of request tokens has exceeded your per-minute rate limit';
  const headers = retryAfterSeconds === undefined ? undefined : { 'retry-after': String(retryAfterSeconds) };
  return failWith(429, 'rate_limit_error', message, headers);
}

/** A plan's five-hour limit. Claude Code reads it as one only when signed in with a subscription. */
export function subscriptionLimit(resetsAt: Date): ApiError {
  const reset = String(Math.floor(resetsAt.getTime() / 1000));
  const unified = {
    status: 'rejected',
    reset,
    'representative-claim': 'five_hour',
    '5h-status': 'rejected',
    '5h-utilization': '1.0',
    '5h-reset': reset,
    'overage-status': 'rejected',
  };
  const headers = Object.entries(unified).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]);
  const message = "This request would exceed your account's rate limit. Please try again later.";
  return failWith(429, 'rate_limit_error', message, Object.fromEntries(headers));
}
