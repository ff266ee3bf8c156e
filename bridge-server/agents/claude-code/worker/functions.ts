import * as z from 'zod';
import type { Prompt } from '../../headless/driver.ts';
import type { Control } from '../control.ts';

const SERVER = 'functions';

const mcpSchema = z.object({
  subtype: z.literal('mcp_message'),
  message: z.object({
    id: z.union([z.string(), z.number()]).default(0),
    method: z.string(),
    params: z.looseObject({}).optional(),
  }),
});

/** Lists the caller's functions as an MCP server on the control protocol, and gives the servers to announce. */
export function offerFunctions({ answer }: Control, functions: Prompt['functions']): string[] {
  const tools = functions.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: 'object' },
  }));
  answer(mcpSchema, ({ message: { id, method, params } }) => {
    // The person's settings may allow a call without asking. It is the caller's to run.
    if (method === 'tools/call') return new Promise(() => {});
    const serverInfo = { name: SERVER, version: '1' };
    const results: Record<string, object> = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      'tools/list': { tools },
    };
    return { mcp_response: { jsonrpc: '2.0', id, result: results[method] ?? {} } };
  });
  return tools.length ? [SERVER] : [];
}
