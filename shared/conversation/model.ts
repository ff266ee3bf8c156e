/** A tool's arguments, or the free text that tools such as a patch applier take. */
export type ToolInput = Record<string, unknown> | string;

export interface ToolCall {
  id: string;
  name: string;
  namespace?: string;
  input: ToolInput;
}

/** A `prompt` is what the person typed. A `note` has the same role but is Bridgedeck's own. */
export interface Message {
  kind: 'prompt' | 'note' | 'reply';
  text: string;
}

/** One thing in a transcript, in no vendor's format. */
export type Entry =
  | Message
  /** Stands for all the work before it. */
  | { kind: 'summary'; text: string }
  /** Reached the agent in the person's role without being an instruction: a background task's report, for one. */
  | { kind: 'notice'; text: string }
  /** `wraps` names the tool that a script calls, where that is what matters. */
  | ({ kind: 'call'; wraps?: string } & ToolCall)
  | { kind: 'result'; id: string; text: string; failed: boolean }
  | { kind: 'dropped'; what: string };

/** An entry without its text, so that a transcript of any size can be outlined in memory. */
export interface Mark {
  kind: Entry['kind'];
  /** In epoch ms. */
  at: number;
  /** The id of a call or result. */
  id?: string;
  /** A call's tool, or what was dropped. */
  name?: string;
  load(): Entry;
}

export interface ToolStep extends ToolCall {
  kind: 'tool';
  output: string;
  failed: boolean;
}

/** What writers take. A call and its result are one step, so no cut can part them. */
export type Step = Message | ToolStep;

export type StampedStep = Step & { at: string };

/** Tools whose calls hold a plan or the person's answers: `latest` if each call restates the whole. */
export type PlanTools = ReadonlyMap<string, 'latest' | 'all'>;

const dropped = (what: string): Entry => ({ kind: 'dropped', what });

export const DROPPED = {
  thinking: dropped('thinking blocks'),
  error: dropped('limit and error messages'),
  injected: dropped('pieces of context that the agent injected'),
  attachment: dropped('images and documents'),
  rewound: dropped('rewound messages'),
  unreadable: dropped('unreadable lines'),
  unknown: dropped('vendor-specific blocks'),
};

export const ATTACHMENT_PLACEHOLDER = '[An image or document was here. It was not carried over.]';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Rewrites every text in a tool's input. `key` names the field that holds it. */
export function mapInput(input: ToolInput, change: (text: string, key: string) => string): ToolInput {
  const mapRecord = (record: Record<string, unknown>) =>
    Object.fromEntries(Object.entries(record).map(([key, value]) => [key.toWellFormed(), mapValue(value, key)]));

  function mapValue(value: unknown, key: string): unknown {
    if (typeof value === 'string') return change(value, key);
    if (Array.isArray(value)) return value.map((item) => mapValue(item, key));
    return isRecord(value) ? mapRecord(value) : value;
  }

  return typeof input === 'string' ? change(input, '') : mapRecord(input);
}
