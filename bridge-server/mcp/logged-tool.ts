import { type CallableTool, requireUnrevoked, toolActor } from '../../shared/host/tool-routes.ts';
import { clientOf } from '../../shared/jobs/privacy.ts';
import { failure, Refusal } from '../../shared/refusal.ts';
import { iso } from '../../shared/time.ts';
import { activityOf, type ToolResult } from '../../shared/tools/call.ts';
import { listingOf, type ServedTool } from '../../shared/tools/feature-tool.ts';
import type { Incoming } from '../http/route.ts';
import type { Core } from '../store/core.ts';

/** A feature's tool, with each call in the activity log. */
export function logged(core: Core, { tool, call }: ServedTool<Incoming>): CallableTool<Incoming> {
  async function resultOf(request: Incoming): Promise<ToolResult> {
    try {
      const answer = await call(request.json, request);
      requireUnrevoked(request.caller);
      return { ok: true, ...answer };
    } catch (error) {
      if (error instanceof Refusal) return failure(error);
      throw error;
    }
  }

  return {
    name: tool.name,
    scope: tool.scope,
    alsoScope: tool.alsoScope,
    listing: () => listingOf(tool),
    async call(request) {
      const actor = toolActor(request);
      const asked = { name: tool.name, input: request.json, started_at: iso(Date.now()) };
      const result = await resultOf({ ...request, actor });
      await core.change(actor, (now) => {
        const activity = activityOf(asked, result, now);
        // The entry quotes a project or a job, so no other token may see it.
        return { events: [{ ...activity, data: { ...activity.data, client: clientOf(request.caller) } }] };
      });
      return result;
    },
  };
}
