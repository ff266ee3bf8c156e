import type { Sources } from '../../shared/host/ports.ts';
import { pageTools, routesForTools } from '../../shared/host/tool-routes.ts';
import type { ServedTool } from '../../shared/tools/feature-tool.ts';
import type { Tokens } from '../access/tokens.ts';
import type { Deck } from '../deck/service.ts';
import type { Incoming, Route } from '../http/route.ts';
import type { Core } from '../store/core.ts';
import { logged } from './logged-tool.ts';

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
  signal: AbortSignal;
}

export function mcpRoutes({ core, sources, served, workdir, settle }: Parts): Route[] {
  return routesForTools<Incoming>([
    ...pageTools(core, sources, workdir, settle),
    ...served.map((tool) => logged(core, tool)),
  ]);
}
