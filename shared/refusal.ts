import type { NewEvent } from './events.ts';

export interface Problem {
  code: string;
  message: string;
  /** What would work instead. */
  hint: string;
}

export interface Failure {
  ok: false;
  isError: true;
  error: Problem;
}

/** An expected "no". Whatever the refused command had changed is undone; only `record` is kept. */
export class Refusal extends Error {
  readonly code: string;
  readonly hint: string;
  readonly record: NewEvent | undefined;

  constructor(code: string, message: string, hint: string, record?: NewEvent) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.record = record;
  }
}

export function failure({ code, message, hint }: Problem): Failure {
  return { ok: false, isError: true, error: { code, message, hint } };
}
