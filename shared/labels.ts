import * as z from 'zod';

/** Tasks, runs, projects and costs share one set of labels. */
export const labelSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\p{L}\p{N}_.-]{1,40}:[\p{L}\p{N}_./-]{1,80}$/u, 'Expected key:value, such as area:ai');

export const labelsSchema = z.array(labelSchema).max(20);
