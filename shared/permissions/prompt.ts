import type { Action, Field } from '../approvals/action.ts';
import { DAY } from '../time.ts';

export const PERMISSION = 'permission';

/** The label of the field that holds a unified diff, so that a view can mark its lines. */
export const DIFF = 'Diff';

/** The labels of the fields that hold words. The others hold code. */
export const PROSE = new Set(['Sandbox', 'Agent says', 'Subagent']);

/** In characters. Nobody reads more before deciding, and a part must never stand for the whole. */
export const LARGEST_PROMPT = 50_000;

/** How long a hook may wait for its answer. The relay's own timeout is a setting within this. */
export const LONGEST_HOLD = DAY;

/** One tool call that an agent waits to make, in terms that are the same for every vendor. */
export interface PermissionPrompt {
  tool: string;
  /** What the call is about, such as its command or its file. Only its start is kept, redacted. */
  subject: string;
  /** All that the call would do. */
  fields: Field[];
}

export type Verdict = { allow: true } | { allow: false; message: string };

export function toolOf({ payload }: Pick<Action, 'payload'>): string {
  return payload instanceof Object && 'tool' in payload ? String(payload.tool) : 'tool';
}

export function promptsOf<Shown extends Pick<Action, 'kind' | 'session_key'>>(actions: Shown[], sessionKey: string) {
  return actions.filter(({ kind, session_key }) => kind === PERMISSION && session_key === sessionKey);
}

/** Fields in the order given, without those that have no value. */
export function fieldsOf(values: Record<string, string | null | undefined>): Field[] {
  return Object.entries(values).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

/** For input that has no field of its own. Null when there is none. */
export function asJson(input: Record<string, unknown>): string | null {
  return Object.keys(input).length ? JSON.stringify(input, null, 2) : null;
}

export function canBeShownWhole({ fields }: PermissionPrompt): boolean {
  return fields.reduce((size, { value }) => size + value.length, 0) <= LARGEST_PROMPT;
}
