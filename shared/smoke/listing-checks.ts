import * as z from 'zod';
import { CONTRACT, expectSame, expectShape, words } from './contract.ts';
import type { Check, ListedTool } from './driver.ts';

const inputSchema = z.object({
  type: z.literal('object'),
  properties: z.record(z.string(), z.object({ description: words })),
  required: z.array(z.string()).default([]),
});

const annotations = z.object({
  readOnlyHint: z.boolean().default(false),
  untrustedContentHint: z.boolean().default(false),
  consequentialHint: z.boolean().default(false),
});

export function expectSevenTools(tools: ListedTool[]): void {
  expectSame('tools', tools.map(({ name }) => name).sort(), Object.keys(CONTRACT).sort());
}

/** Whether each tool tells a model what it needs to know. */
export function listingChecks(tools: ListedTool[]): Check[] {
  return Object.entries(CONTRACT).map(([name, { readOnly, required = [], optional = [] }]) => [
    `${name} has its description, schema and annotations`,
    async () => {
      const tool = expectShape(
        z.object({ description: z.string().min(40), inputSchema, annotations }),
        tools.find((listed) => listed.name === name),
      );
      const missing = ['session_id', ...required, ...optional].filter((key) => !(key in tool.inputSchema.properties));
      expectSame('missing inputs', missing, []);
      expectSame('required inputs', tool.inputSchema.required.toSorted(), required.toSorted());
      expectSame('readOnlyHint', tool.annotations.readOnlyHint, readOnly);
      if (name === 'get_events') expectSame('untrustedContentHint', tool.annotations.untrustedContentHint, true);
      if (name === 'execute_handoff') expectSame('consequentialHint', tool.annotations.consequentialHint, true);
    },
  ]);
}
