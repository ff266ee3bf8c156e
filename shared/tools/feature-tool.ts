import * as z from 'zod';
import type { Scope, ToolListing } from '../api.ts';
import { parse } from '../parse.ts';

/** A tool whose handler lives with its feature in the relay. */
export interface FeatureTool<Input = unknown> extends Omit<ToolListing, 'inputSchema'> {
  scope: Scope;
  /** One more that the routes behind it need. */
  alsoScope?: Scope;
  input: z.ZodType<Input>;
}

/** `next_step` tells a model what to do with the rest. */
export type ToolAnswer = Record<string, unknown> & { next_step: string };

export interface ServedTool<Request> {
  tool: FeatureTool;
  /** Throws a `Refusal` to say no. */
  call(input: unknown, request: Request): ToolAnswer | Promise<ToolAnswer>;
}

export const declareTool = <Input>(tool: FeatureTool<Input>) => tool;

export function listingOf({ name, title, description, annotations, input }: FeatureTool): ToolListing {
  return { name, title, description, annotations, inputSchema: z.toJSONSchema(input, { io: 'input' }) };
}

export function serveTool<Input, Request>(
  tool: FeatureTool<Input>,
  handle: (input: Input, request: Request) => ToolAnswer | Promise<ToolAnswer>,
): ServedTool<Request> {
  const hint = `See the input schema of ${tool.name}.`;
  return { tool, call: (input, request) => handle(parse(tool.input, input, hint), request) };
}
