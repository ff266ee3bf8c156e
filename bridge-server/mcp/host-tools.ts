import { type ServedTool, serveTool } from '../../shared/tools/feature-tool.ts';
import { hostClaimTool, hostHeartbeatTool, hostPendingTool, hostReportTool } from '../../shared/tools/host-tools.ts';
import type { Incoming } from '../http/route.ts';
import type { CallRoute } from '../http/route-calls.ts';

const OBEY = 'If a job is pause_requested or cancel_requested, stop work on it and report "stopped".';

export const hostTools = (call: CallRoute): ServedTool<Incoming>[] => [
  serveTool(hostPendingTool, async (input, request) => ({
    ...(await call(request, 'GET', 'channel/pending', { input })),
    next_step: 'bridge_host_claim takes one.',
  })),
  serveTool(hostClaimTool, async (input, request) => ({
    ...(await call(request, 'POST', 'channel/claim', { input })),
    next_step:
      'Answer the last message through bridge_host_report. Report progress before lease_until, or lose the job.',
  })),
  serveTool(hostReportTool, async ({ state, ...input }, request) => ({
    ...(await call(request, 'POST', `channel/${state}`, { input })),
    next_step: state === 'progress' ? OBEY : 'bridge_host_pending waits for the next conversation.',
  })),
  serveTool(hostHeartbeatTool, async ({ disconnect, ...input }, request) => ({
    ...(await call(request, 'POST', disconnect ? 'hosts/disconnect' : 'hosts/heartbeat', { input })),
    next_step: disconnect ? 'You hold no conversation now.' : `Call again within lease_seconds. ${OBEY}`,
  })),
];
