import * as z from 'zod';
import type { Sources } from '../../shared/host/ports.ts';
import { pageTools, routesForTools, toolsOpenTo } from '../../shared/host/tool-routes.ts';
import type { ServedTool } from '../../shared/tools/feature-tool.ts';
import { MCP_AGENTS } from '../../shared/tools/mcp-agents.ts';
import type { Tokens } from '../access/tokens.ts';
import type { Deck } from '../deck/service.ts';
import { requireAccess } from '../http/guard.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import { routeCaller } from '../http/route-calls.ts';
import type { Core } from '../store/core.ts';
import { hostTools } from './host-tools.ts';
import { jobTools } from './job-tools.ts';
import { logged } from './logged-tool.ts';
import { panel } from './panel.ts';
import { workflowTools } from './workflow-tools.ts';

interface Parts {
  core: Core;
  sources: Sources;
  tokens: Tokens;
  deck: Deck;
  featureRoutes: Route[];
  served: ServedTool<Incoming>[];
  url: string;
  command: string;
  signInLink(): string;
  workdir: string | undefined;
  settle(): Promise<void>;
}

const agentAt = z.object({ agent: z.enum(MCP_AGENTS), directory: z.string().min(1) });

/** Any token will do, as each tool has a scope of its own. */
function withToken(handle: Route['handle']): Route['handle'] {
  return (request) => {
    if (!request.caller) requireAccess(null, 'read', false);
    return handle(request);
  };
}

/** Every way to call a tool: by its own route, and over MCP. */
export function mcpRoutes(parts: Parts): Route[] {
  const { core, tokens, deck } = parts;
  const callRoute = routeCaller(parts.featureRoutes);
  const served = [
    ...parts.served,
    ...[jobTools, workflowTools, hostTools].flatMap((toolsOver) => toolsOver(callRoute)),
    panel(parts.url, parts.command, parts.signInLink),
  ];
  const tools = [
    ...served.map((tool) => logged(core, tool)),
    ...pageTools(core, parts.sources, parts.workdir, parts.settle),
  ];
  let overHttp: Promise<Route['handle']> | undefined;

  async function mcp(request: Incoming) {
    overHttp ??= import('./http.ts').then(({ mcpOverHttp }) => mcpOverHttp(tools));
    return (await overHttp)(request);
  }

  return [
    ...routesForTools<Incoming>(tools),
    post('/mcp', 'public', withToken(mcp)),
    // This tells a client that there is no stream to listen to.
    get(
      '/mcp',
      'public',
      withToken(({ context }) => context.body(null, 405, { Allow: 'POST' })),
    ),
    get(
      '/relay/api/own-tools',
      'public',
      withToken(({ caller }) => ({ tools: toolsOpenTo(caller, tools).map((tool) => tool.listing()) })),
    ),
    post('/relay/api/agent-tokens', 'owner', async ({ body }) => {
      const { agent, directory } = body(agentAt);
      return { token: await tokens.issueToAgent(agent, () => deck.projectAt(directory, agent)) };
    }),
  ];
}
