import * as z from 'zod';
import type { Scope, ToolListing } from '../api.ts';
import { parse } from '../parse.ts';
import type { Call, Changes, State } from '../state.ts';
import { type FeatureTool, listingOf } from './feature-tool.ts';

export interface ToolContext extends Call {
  state: State;
  scopes: readonly Scope[];
  /** The directory whose session is the default one, if the person named it. */
  workdir?: string;
}

export interface ToolOutcome {
  /** `next_step` tells a model what to do with the rest. */
  result: Record<string, unknown> & { next_step: string };
  session_key: string | null;
  changes?: Changes;
  /** Asks the host to run the tool again on each change, for this long, before it answers. */
  wait_seconds?: number;
}

interface Declaration<Input> extends FeatureTool<Input> {
  /** Whether it may give `wait_seconds`. */
  waits?: boolean;
  run(input: Input, context: ToolContext): ToolOutcome;
}

export interface Tool {
  name: string;
  scope: Scope;
  waits: boolean;
  listing(): ToolListing;
  /** Checks the input first. It is pure, and one call may run it more than once. */
  run(input: unknown, context: ToolContext): ToolOutcome;
}

export function defineTool<Input>(declaration: Declaration<Input>): Tool {
  const { name, scope, waits = false, input, run } = declaration;
  return {
    name,
    scope,
    waits,
    listing: () => listingOf(declaration),
    run: (raw, context) => run(parse(input, raw, `See the input schema of ${name}.`), context),
  };
}

export const sessionId = z
  .string()
  .min(1)
  .max(400)
  .optional()
  .describe('A session id from get_session. By default, the session that most needs attention.');
