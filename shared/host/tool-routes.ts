import { stateFor } from '../jobs/privacy.ts';
import { Refusal } from '../refusal.ts';
import { label } from '../text.ts';
import { attempt, callTool, type ToolCall, type ToolResult } from '../tools/call.ts';
import type { FeatureTool } from '../tools/feature-tool.ts';
import { PAGE_TOOLS } from '../tools/table.ts';
import type { Tool } from '../tools/tool.ts';
import { type Core, callBy } from './core.ts';
import type { Sources } from './ports.ts';
import { type Caller, type Incoming, type Route, routeFor } from './route.ts';

/** A tool of any kind, ready to be called by a caller whose scope has been checked. */
export interface CallableTool<Request = Incoming>
  extends Pick<Tool, 'name' | 'scope' | 'listing'>,
    Pick<FeatureTool, 'alsoScope'> {
  call(request: Request): Promise<ToolResult>;
}

/** The console calls tools only for the browser's own agent. */
export const toolActor = ({ caller, actor }: Incoming) => (caller?.kind === 'console' ? 'browser agent' : actor);

export function requireUnrevoked(caller: Caller | null): void {
  if (caller?.revoked.aborted) throw new Refusal('NOT_CONNECTED', 'The token was revoked.', 'Sign in again.');
}

/** `settle` waits for what a change needs outside the relay, so that a command in a result works at once. */
export function pageTools(
  core: Core,
  sources: Sources,
  workdir: string | undefined,
  settle: () => Promise<void>,
): CallableTool[] {
  async function run(tool: Tool, request: Incoming) {
    const { caller, json: input, signal } = request;
    const who = toolActor(request);
    const context = () => ({
      ...callBy(who),
      state: stateFor(core.state, caller),
      scopes: caller?.scopes ?? [],
      workdir,
    });
    const call: ToolCall = {
      name: tool.name,
      input,
      run: (given) => tool.run(input, given),
      started_at: context().now,
    };
    await sources.routesReady();

    const patience = () => attempt(call, context()).wait_seconds ?? 0;
    const seconds = tool.waits ? patience() : 0;
    if (seconds) await core.journal.waitWhile(() => patience() > 0, seconds, signal());
    requireUnrevoked(caller);
    const result = await core.decide(who, () => callTool(call, context()));
    if (tool.scope !== 'read') await settle();
    return result;
  }

  return PAGE_TOOLS.map((tool) => ({ ...tool, call: (request) => run(tool, request) }));
}

export function toolsOpenTo<Request>(caller: Caller | null, tools: CallableTool<Request>[]): CallableTool<Request>[] {
  return tools.filter(
    ({ scope, alsoScope = scope }) => caller?.scopes.includes(scope) && caller.scopes.includes(alsoScope),
  );
}

export function noSuchTool(name: string, known: Pick<Tool, 'name'>[]): Refusal {
  const hint = `The tools are ${known.map((tool) => tool.name).join(', ')}.`;
  return new Refusal('NOT_FOUND', `No tool is named ${JSON.stringify(label(name, 80))}.`, hint);
}

export function routesForTools<Request extends Incoming>(tools: CallableTool<Request>[]): Route<Request>[] {
  const [get, post] = [routeFor<Request>('GET'), routeFor<Request>('POST')];
  return [
    get('/relay/api/tools', 'public', () => ({ tools: PAGE_TOOLS.map((tool) => tool.listing()) })),
    ...tools.map(({ name, scope, call }) => post(`/relay/api/tools/${name}`, scope, call)),
    post('/relay/api/tools/:name', 'public', ({ caller, param }) => {
      throw noSuchTool(param('name'), caller ? toolsOpenTo(caller, tools) : tools);
    }),
  ];
}

/** For a host that has only the page's tools. */
export const toolRoutes = (...parts: Parameters<typeof pageTools>) => routesForTools(pageTools(...parts));
