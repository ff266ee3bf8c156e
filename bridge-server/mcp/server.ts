import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import type { ToolListing } from '../../shared/api.ts';
import { DATA_NOTICE } from '../../shared/deck/brief.ts';
import { failure, Refusal } from '../../shared/refusal.ts';
import type { ToolResult } from '../../shared/tools/call.ts';
import { reportTool } from '../../shared/tools/deck-tools.ts';
import { VERSION } from '../setup/self.ts';

export interface McpCall {
  id: string | number;
  name: string;
  input: object;
  /** Fires when the client cancels the call, or goes away. */
  signal: AbortSignal;
}

/** What stands behind a server: the relay's own tools, or the way to them. */
export interface ToolSource {
  list(): ToolListing[] | Promise<ToolListing[]>;
  call(call: McpCall): Promise<ToolResult>;
  /** The id of the agent's session, given a call's `_meta`. */
  sessionOf(meta: unknown): string | undefined;
}

const INSTRUCTIONS =
  'Before you start work in this project, call bridge_brief to read its tasks, decisions and components. ' +
  'When you are done, call bridge_report to say what you did.';

/** MCP takes a tool for destructive and open-world unless told otherwise, and Codex then asks before each call. */
function toMcp({ annotations, inputSchema, ...named }: ToolListing): Tool {
  const { readOnlyHint = false, consequentialHint = false } = annotations;
  return {
    ...named,
    inputSchema: { ...inputSchema, type: 'object' },
    annotations: { readOnlyHint, destructiveHint: consequentialHint, openWorldHint: consequentialHint },
  };
}

/** The notice is a field, as Claude Code and Codex show a model the structured content and drop any text beside it. */
function framed(result: ToolResult): CallToolResult {
  const structuredContent = result.ok ? { notice: DATA_NOTICE, ...result } : { ...result };
  return {
    content: [{ type: 'text', text: JSON.stringify(structuredContent) }],
    structuredContent,
    isError: !result.ok,
  };
}

function refused(error: unknown): ToolResult {
  if (error instanceof Refusal) return failure(error);
  throw error;
}

/** One server for either transport, and for either generation of the protocol. */
export function createServer(source: ToolSource): Server {
  const server = new Server(
    { name: 'bridgedeck', title: 'Bridgedeck', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', async () => ({ tools: (await source.list()).map(toMcp) }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: sent = {} } }, { mcpReq }) => {
    // A model does not know its session's id, and a run's costs are found by it.
    const input =
      name === reportTool.name ? { ...sent, session_id: sent.session_id || source.sessionOf(mcpReq._meta) } : sent;
    return framed(await source.call({ id: mcpReq.id, name, input, signal: mcpReq.signal }).catch(refused));
  });
  return server;
}
