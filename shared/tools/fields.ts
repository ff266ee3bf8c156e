import * as z from 'zod';

/** MCP clients commonly give up on a call after a minute. */
export const wait_seconds = z.number().min(0).max(50).default(0).describe('How long to wait.');

export const idempotency_key = z
  .string()
  .regex(/^[!-~]+$/, 'Expected ASCII without spaces, such as a UUID')
  .optional()
  .describe('Makes it safe to repeat the call: the same key and input give the first answer again.');

export const job_id = z.string().max(64).describe("The job's id.");

export const paging = {
  limit: z.int().min(1).max(200).default(20).describe('How many to list.'),
  after: z.string().optional().describe('The "next" of the page before.'),
};
