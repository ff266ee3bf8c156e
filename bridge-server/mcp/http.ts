import { createMcpHandler } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { type CallableTool, noSuchTool, toolsOpenTo } from '../../shared/host/tool-routes.ts';
import { sessionInMeta } from '../agents/codex/mcp.ts';
import { requireAccess } from '../http/guard.ts';
import type { Incoming } from '../http/route.ts';
import { createServer, type McpCall } from './server.ts';

const cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: z.union([z.string(), z.number()]) }),
});

/** Gives the handler of /mcp. It keeps no session, so each request stands on its own token. */
export function mcpOverHttp(tools: CallableTool<Incoming>[]) {
  // A client of the 2025 protocol cancels in a request of its own, which the SDK cannot match without a session.
  const underway = new Set<{ caller: string | undefined; id: McpCall['id']; cancel(): void }>();

  async function call(request: Incoming, { id, name, input, signal }: McpCall) {
    const tool = tools.find((one) => one.name === name);
    if (!tool) throw noSuchTool(name, toolsOpenTo(request.caller, tools));
    requireAccess(request.caller, tool.scope, false);
    const cancelled = new AbortController();
    const entry = { caller: request.caller?.name, id, cancel: () => cancelled.abort() };
    const over = AbortSignal.any([request.signal(), signal, cancelled.signal]);
    underway.add(entry);
    return tool.call({ ...request, json: input, signal: () => over }).finally(() => underway.delete(entry));
  }

  return (request: Incoming): Promise<Response> => {
    const { caller, context, json } = request;
    const cancelledId = cancellation.safeParse(json).data?.params.requestId;
    for (const entry of underway) if (entry.caller === caller?.name && entry.id === cancelledId) entry.cancel();

    const handler = createMcpHandler(() =>
      createServer({
        list: () => toolsOpenTo(caller, tools).map((tool) => tool.listing()),
        call: (asked) => call(request, asked),
        sessionOf: sessionInMeta,
      }),
    );
    return handler.fetch(context.req.raw, { parsedBody: json });
  };
}
