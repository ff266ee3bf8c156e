export interface Image {
  media_type: 'image/png' | 'image/jpeg' | 'image/webp';
  /** In base64. */
  data: string;
}

/** A function that the model wants the caller to run. */
export interface FunctionCall {
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
}

export type ChatMessage =
  | { role: 'user'; text: string; images: Image[] }
  | { role: 'assistant'; text: string; calls: FunctionCall[] }
  | { role: 'tool'; call_id: string; text: string };

type JsonSchema = Record<string, unknown>;

/** One model turn with no native tool, in terms that are the same for every vendor. */
export interface CompletionRequest {
  system: string;
  /** Not empty. Every call has its result. */
  messages: ChatMessage[];
  functions: { name: string; description: string; parameters: JsonSchema }[];
  /** Whether the model may, must or must not call a function, or which one it must call. */
  choice: 'auto' | 'required' | 'none' | { name: string };
  parallel_calls: boolean;
  /** Present when the answer must be JSON. */
  schema?: JsonSchema;
  max_tokens?: number;
  stop: string[];
  effort?: 'low' | 'medium' | 'high';
}

export function singleTurn(text: string, images: Image[] = []): CompletionRequest {
  const messages: ChatMessage[] = [{ role: 'user', text, images }];
  return { system: '', messages, functions: [], choice: 'none', parallel_calls: false, stop: [] };
}

export interface Usage {
  /** Without the cached ones. */
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
}

export interface Answer {
  text: string;
  calls: FunctionCall[];
  finish_reason: 'stop' | 'length' | 'tool_calls';
  /** Null when the vendor reported none. */
  usage: Usage | null;
}
