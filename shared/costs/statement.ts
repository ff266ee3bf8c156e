export const STATEMENT_KINDS = ['cloud', 'api', 'revenue'] as const;

/** One line of a bill or of a revenue export. */
export interface StatementLine {
  /** The same each time that this line is imported, from whichever file. A later import replaces the earlier one. */
  id: string;
  kind: (typeof STATEMENT_KINDS)[number];
  /** An ISO day where the file has only a day, else an ISO time in UTC. */
  at: string;
  /** In lower case, such as `aws`, `anthropic` or `openai`. */
  vendor: string;
  /** The service, model or product. */
  item: string;
  /** A credit or a refund is negative. */
  usd: number;
  project: string | null;
  labels: string[];
}

export interface Statement {
  kind: StatementLine['kind'];
  lines: StatementLine[];
  unreadable: { line: number; reason: string }[];
}
