import * as z from 'zod';
import { labelSchema } from '../labels.ts';
import { FILE_HEADER } from './project-file.ts';

const pullRequest = z.object({
  number: z.int(),
  title: z.string(),
  url: z.string(),
  mergedAt: z.string(),
  // A deleted account has no login.
  author: z.object({ login: z.string().optional() }).nullable(),
  labels: z.array(z.object({ name: z.string() })),
});

/** What `gh pr list --json` is asked for, and what it prints. */
export const PULL_REQUEST_FIELDS = Object.keys(pullRequest.shape);
export const pullRequests = z.array(pullRequest);

/** On GitHub, "area: ai" is as usual as "area:ai". */
const asLabel = (name: string) => labelSchema.safeParse(name.replace(/\s*:\s*/, ':').replace(/ +/g, '-')).data ?? [];

/** A file of runs. Their ids come from the numbers, so importing it again adds nothing. */
export const runsFile = (merged: z.infer<typeof pullRequests>) => ({
  ...FILE_HEADER,
  runs: merged.map(({ number, title, url, mergedAt, author, labels }) => ({
    id: `pr-${number}`,
    author: `github:${author?.login || 'ghost'}`,
    updated_at: mergedAt,
    summary: `#${number} ${title}`,
    labels: labels.flatMap(({ name }) => asLabel(name)).slice(0, 20),
    url,
  })),
});
