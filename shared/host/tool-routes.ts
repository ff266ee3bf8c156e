import { stateFor } from '../jobs/privacy.ts';
import { Refusal } from '../refusal.ts';
import { attempt, callTool, type ToolCall } from '../tools/call.ts';
import { PAGE_TOOLS } from '../tools/table.ts';
import type { Tool } from '../tools/tool.ts';
import { type Core, callBy } from './core.ts';
import type { Sources } from './ports.ts';
import { get, type Incoming, post, type Route } from './route.ts';

/** `settle` waits for what a change needs outside the relay, so that a command in a result works at once. */
export function toolRoutes(
  core: Core,
  sources: Sources,
  workdir: string | undefined,
  settle: () => Promise<void>,
): Route[] {
  async function run(tool: Tool, { caller, actor, json: input, signal }: Incoming) {
    // The console calls this route only for the browser's own agent.
    const who = caller?.kind === 'console' ? 'browser agent' : actor;
    const context = () => ({
      ...callBy(who),
      state: stateFor(core.state, caller),
      scopes: caller?.scopes ?? [],
      workdir,
    });
    const call: ToolCall = { name: tool.name, input, run: tool.accept(input), started_at: context().now };
    await sources.routesReady();

    const patience = () => attempt(call, context()).wait_seconds ?? 0;
    const seconds = tool.waits ? patience() : 0;
    if (seconds) await core.journal.waitWhile(() => patience() > 0, seconds, signal());
    if (caller?.revoked.aborted) throw new Refusal('NOT_CONNECTED', 'The token was revoked.', 'Sign in again.');
    const result = await core.decide(who, () => callTool(call, context()));
    if (tool.scope !== 'read') await settle();
    return result;
  }

  return [
    get('/relay/api/tools', 'public', () => ({ tools: PAGE_TOOLS.map((tool) => tool.listing()) })),
    ...PAGE_TOOLS.map((tool) => post(`/relay/api/tools/${tool.name}`, tool.scope, (request) => run(tool, request))),
    post('/relay/api/tools/:name', 'read', ({ param }) => {
      const names = PAGE_TOOLS.map((tool) => tool.name).join(', ');
      throw new Refusal('NOT_FOUND', `No tool is named ${JSON.stringify(param('name'))}.`, `The tools are ${names}.`);
    }),
  ];
}
