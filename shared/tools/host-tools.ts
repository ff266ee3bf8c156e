import * as z from 'zod';
import { declareTool } from './feature-tool.ts';
import { job_id, wait_seconds } from './fields.ts';

const host_id = z.string().describe('A name that you choose for yourself, and keep.');

export const hostPendingTool = declareTool({
  name: 'bridge_host_pending',
  title: 'Wait for a conversation',
  description: 'Lists the conversations that wait for a host to answer them. It returns as soon as there is one.',
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  scope: 'control',
  input: z.strictObject({ wait_seconds }),
});

export const hostClaimTool = declareTool({
  name: 'bridge_host_claim',
  title: 'Claim a conversation',
  description: 'Takes a waiting conversation under a lease, and gives its messages and the fence for your reports.',
  annotations: { untrustedContentHint: true },
  scope: 'control',
  input: z.strictObject({ host_id, job_id }),
});

export const hostReportTool = declareTool({
  name: 'bridge_host_report',
  title: 'Report on a conversation',
  description: 'Reports progress on a conversation that you claimed, which renews the lease, or ends it.',
  annotations: {},
  scope: 'control',
  input: z.strictObject({
    job_id,
    fence: z.string().describe('From bridge_host_claim.'),
    state: z
      .enum(['progress', 'complete', 'stopped'])
      .describe('"stopped" confirms that you have obeyed a pause or a cancel.'),
    text: z.string().optional().describe('The progress, or the answer.'),
    error: z.string().optional().describe('With "complete": why there is no answer.'),
  }),
});

export const hostHeartbeatTool = declareTool({
  name: 'bridge_host_heartbeat',
  title: 'Stay connected as a host',
  description: 'Shows you as a connected host and renews all your leases, or gives them up.',
  annotations: {},
  scope: 'control',
  input: z.strictObject({
    host_id,
    name: z.string().optional().describe('How the console shows you.'),
    disconnect: z.boolean().default(false).describe('Leave, which interrupts the conversations that you hold.'),
  }),
});
