export type OutputItem = { type: 'message' | 'function_call' | 'custom_tool_call' } & Record<string, unknown>;

export interface Success {
  output: OutputItem[];
  /** The text is sent at once, and the rest of the stream only when this settles. */
  held?: Promise<void>;
  headers?: Record<string, string>;
}

export interface ApiError {
  status: number;
  error: { type: string; message: string; code?: string };
  headers?: Record<string, string>;
}

export type Reply = Success | ApiError;

export function say(text: string): Success {
  return {
    output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }],
  };
}

/** A string goes to a free-form tool such as `apply_patch`, and an object to a function such as `exec_command`. */
export function callTool(name: string, input: object | string): Success {
  const call: OutputItem =
    typeof input === 'string'
      ? { type: 'custom_tool_call', input }
      : { type: 'function_call', arguments: JSON.stringify(input) };
  return { output: [{ ...call, name }] };
}

/** Adds how much of a plan's five-hour limit is used. The weekly one stands at 31%. */
export function withUsage<T extends Reply>(reply: T, percent: number, resetsAt: Date): T {
  const reset = Math.floor(resetsAt.getTime() / 1000);
  const limits = {
    'primary-used-percent': percent,
    'primary-window-minutes': 300,
    'primary-reset-at': reset,
    'secondary-used-percent': 31,
    'secondary-window-minutes': 10_080,
    'secondary-reset-at': reset + 4 * 86_400,
  };
  const headers = Object.entries(limits).map(([name, value]) => [`x-codex-${name}`, String(value)]);
  return { ...reply, headers: Object.fromEntries(headers) };
}

function failWith(status: number, type: string, message: string, code?: string): ApiError {
  return { status, error: { type, message, code } };
}

export const invalidRequest = (message: string, code?: string) => failWith(400, 'invalid_request_error', message, code);
export const overloaded = () => failWith(503, 'server_error', 'The server is overloaded.', 'server_is_overloaded');
export const serverError = () => failWith(500, 'server_error', 'The server had an error processing your request.');
export const unauthorized = () =>
  failWith(401, 'invalid_request_error', 'Incorrect API key provided', 'invalid_api_key');
export const rateLimited = () => failWith(429, 'tokens', 'Rate limit reached on tokens per min', 'rate_limit_exceeded');

export const modelNotFound = (model: string) =>
  failWith(404, 'invalid_request_error', `The model \`${model}\` does not exist.`, 'model_not_found');

export const outOfCredit = () =>
  failWith(429, 'insufficient_quota', 'You exceeded your current quota.', 'insufficient_quota');

export const contextOverflow = () =>
  invalidRequest('Your input exceeds the context window of this model.', 'context_length_exceeded');

/** A plan's five-hour limit. */
export function usageLimit(resetsAt: Date): ApiError {
  const resets_at = Math.floor(resetsAt.getTime() / 1000);
  const error = {
    type: 'usage_limit_reached',
    message: 'The usage limit has been reached',
    plan_type: 'plus',
    resets_at,
  };
  return withUsage({ status: 429, error }, 100, resetsAt);
}
