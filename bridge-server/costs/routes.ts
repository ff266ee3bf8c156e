import * as z from 'zod';
import { type CostImport, type CostReport, costQuery } from '../../shared/costs/report.ts';
import { MAX_UPLOAD_BYTES, STATEMENT_KINDS, statementOptions } from '../../shared/costs/statement.ts';
import { labelsSchema } from '../../shared/labels.ts';
import { Refusal } from '../../shared/refusal.ts';
import { get, type Incoming, post, type Route } from '../http/route.ts';
import { answerAdmission, needsApproval } from '../jobs/admissions.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import { requireScopeOrBrowser } from '../jobs/job-access.ts';
import type { Question } from './report.ts';
import type { Consult } from './service.ts';

const queryString = costQuery.extend({
  labels: z.preprocess(
    (text) =>
      String(text ?? '')
        .split(',')
        .filter(Boolean),
    labelsSchema,
  ),
});

const upload = z.strictObject({
  name: z.string().trim().min(1).max(200),
  text: z.string(),
  options: statementOptions.prefault({}),
});

/** What the person approves, and the audit log keeps. The file's lines wait in the ledger. */
const terms = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(STATEMENT_KINDS),
  format: z.string(),
  lines: z.number(),
  usd: z.number(),
  from: z.string(),
  to: z.string(),
  unreadable: z.array(z.object({ line: z.number(), reason: z.string() })),
  unreadable_count: z.number(),
  left_out_count: z.number(),
});

interface Parts extends FeatureParts {
  consult: Consult;
  answer(question: Question): Promise<CostReport>;
  /** Only inside a transaction. Lets a staged import into the figures. */
  admit(id: string): void;
}

function requireAllProjects({ caller }: Incoming): void {
  if (caller?.project)
    throw new Refusal(
      'FORBIDDEN',
      'Imports belong to all projects, and this token to one.',
      'Use a token without a project.',
    );
}

export function costRoutes({ admissions, config, core, consult, answer, admit }: Parts): Route[] {
  const reportFor = ({ query, caller }: Incoming) => answer({ query: query(queryString), only: caller?.project });

  const admitImport = admissions.define('import_costs', {
    input: terms,
    describe: ({ name, format, lines, usd, from, to, unreadable_count }) => ({
      title: 'Import a file into the cost ledger',
      fields: [
        { label: 'File', value: `${name} (${format})` },
        {
          label: 'Lines',
          value: `${lines}, from ${from} to ${to}${unreadable_count ? `; ${unreadable_count} more cannot be read` : ''}`,
        },
        { label: 'Total', value: `${usd.toFixed(2)} USD` },
      ],
    }),
    run(imported, _client, { now: at, actor }) {
      admit(imported.id);
      const { id, name, lines, usd } = imported;
      const event = { at, actor, session_key: null, summary: `Imported ${name}`, data: { id, lines, usd } };
      core.journal.append({ ...event, category: 'decision', kind: 'costs_imported' });
      return imported;
    },
  });

  async function importFile(incoming: Incoming): Promise<Response> {
    requireScopeOrBrowser(incoming.caller, 'admin');
    const { staged } = await consult({ upload: incoming.body(upload) });
    const admitted = await admitImport(incoming, terms.parse(staged));
    if (needsApproval(admitted)) return answerAdmission(admitted);
    return answerAdmission((await consult()).imports.find(({ id }) => id === admitted.id));
  }

  return [
    get('/relay/api/costs', 'read', reportFor),
    get('/relay/api/costs.csv', 'read', async (incoming) => {
      const { reportCsv } = await import('../../shared/costs/report-csv.ts');
      const headers = {
        'Content-Type': 'text/csv; charset=utf-8',
        'Content-Disposition': 'attachment; filename="costs.csv"',
        'Cache-Control': 'no-store',
        'X-Content-Type-Options': 'nosniff',
      };
      return new Response(reportCsv(await reportFor(incoming)), { headers });
    }),
    get('/relay/api/costs/prices', 'read', async () =>
      (await import('../../shared/costs/prices.ts')).priceList(config.costs.prices),
    ),
    get('/relay/api/costs/imports', 'read', async (incoming): Promise<{ imports: CostImport[] }> => {
      requireAllProjects(incoming);
      return { imports: (await consult()).imports };
    }),
    { ...post('/relay/api/costs/import', 'read', importFile), bodyLimit: MAX_UPLOAD_BYTES },
  ];
}
