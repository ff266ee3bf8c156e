import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { ToolListing } from '../../shared/api.ts';
import type { ToolResult } from '../../shared/tools/call.ts';
import { FEATURE_TOOLS, REPORTING_TOOLS } from '../../shared/tools/feature-table.ts';
import { listingOf } from '../../shared/tools/feature-tool.ts';
import type { McpAgent } from '../../shared/tools/mcp-agents.ts';
import { PAGE_TOOLS } from '../../shared/tools/table.ts';
import { parentSession } from '../agents/claude-code/mcp.ts';
import { sessionInMeta } from '../agents/codex/mcp.ts';
import { createServer, type ToolSource } from '../mcp/server.ts';
import { connectToRelay, NotRunning } from './client.ts';
import { type Common, explain, warn } from './output.ts';

/** Serves MCP on stdio. It finds the relay anew for each call, so it outlives any number of restarts. */
export function mcp({ paths }: Common, agent: McpAgent): void {
  // Reaching the socket changes the working directory.
  const directory = process.cwd();
  const ownToken = process.env.BRIDGEDECK_TOKEN;
  const sessionOf = agent === 'claude-code' ? parentSession() : sessionInMeta;

  async function projectToken(): Promise<string> {
    return (await connectToRelay(paths).post<{ token: string }>('agent-tokens', { agent, directory })).token;
  }

  async function toolsOf(token: string): Promise<ToolListing[]> {
    try {
      return (await connectToRelay(paths, token).get<{ tools: ToolListing[] }>('own-tools')).tools;
    } catch (error) {
      // Only the relay knows the token's scopes, and a client lists tools just once.
      if (error instanceof NotRunning)
        return [...FEATURE_TOOLS.map(listingOf), ...PAGE_TOOLS.map((tool) => tool.listing())];
      throw new Error(`BRIDGEDECK_TOKEN: ${explain(error)}`);
    }
  }

  const source: ToolSource = {
    list: () => (ownToken ? toolsOf(ownToken) : REPORTING_TOOLS.map(listingOf)),
    async call({ name, input, signal }) {
      const relay = connectToRelay(paths, ownToken || (await projectToken()));
      return relay.send<ToolResult>('POST', `tools/${encodeURIComponent(name)}`, JSON.stringify(input), signal);
    },
    sessionOf,
  };
  serveStdio(() => createServer(source), { onerror: warn });
}
