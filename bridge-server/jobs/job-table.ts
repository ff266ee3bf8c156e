import type { Answer, CompletionRequest, Image } from '../../shared/jobs/completion.ts';
import type { Attempt, Job, JobMessage, JobStatus } from '../../shared/jobs/job.ts';
import type { Database } from '../store/database.ts';

/** What is too large to read with every list of jobs. */
interface Bulk {
  request: CompletionRequest;
  images: Image[];
  result: Answer;
}

export interface Page {
  /** Null for every client's. */
  client: string | null;
  limit: number;
  /** The id of the last job on the page before. */
  after?: string;
  order: 'asc' | 'desc';
}

export function pageOf<Row>(db: Database, table: 'jobs' | 'runs', { client, limit, after, order }: Page): Row[] {
  const tests = [
    ...(client === null ? [] : ['client = ?']),
    ...(after ? [`rowid ${order === 'asc' ? '>' : '<'} (SELECT rowid FROM ${table} WHERE id = ?)`] : []),
  ];
  const values = [client, after].filter((value) => typeof value === 'string');
  return db.docs<Row>(
    `SELECT doc FROM ${table} WHERE ${tests.join(' AND ') || 1} ORDER BY rowid ${order} LIMIT ?`,
    ...values,
    limit,
  );
}

export type JobTable = ReturnType<typeof jobTable>;

export function jobTable(db: Database) {
  const upsert = (table: string, ...values: (string | number)[]) =>
    void db
      .sql(`INSERT INTO ${table} VALUES (${values.map(() => '?')}) ON CONFLICT DO UPDATE SET doc = excluded.doc`)
      .run(...values);

  return {
    get: (id: string) => db.docs<Job>('SELECT doc FROM jobs WHERE id = ?', id)[0],

    put(job: Job): void {
      const update = 'status = excluded.status, doc = excluded.doc';
      db.sql(`INSERT INTO jobs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET ${update}`).run(
        job.id,
        job.client,
        job.status,
        JSON.stringify(job),
      );
    },

    /** Oldest first. */
    withStatus: (...statuses: JobStatus[]) =>
      db.docs<Job>(`SELECT doc FROM jobs WHERE status IN (${statuses.map(() => '?')}) ORDER BY rowid`, ...statuses),

    count: (...statuses: JobStatus[]) =>
      Number(db.sql(`SELECT count(*) AS n FROM jobs WHERE status IN (${statuses.map(() => '?')})`).get(...statuses)?.n),

    page: (page: Page) => pageOf<Job>(db, 'jobs', page),

    attempts: (id: string) => db.docs<Attempt>('SELECT doc FROM attempts WHERE job_id = ? ORDER BY number', id),
    attempt: ({ id, attempts }: Job) =>
      db.docs<Attempt>('SELECT doc FROM attempts WHERE job_id = ? AND number = ?', id, attempts)[0],
    putAttempt: (attempt: Attempt) => upsert('attempts', attempt.job_id, attempt.number, JSON.stringify(attempt)),

    messages: (id: string) => db.docs<JobMessage>('SELECT doc FROM job_messages WHERE job_id = ? ORDER BY number', id),
    putMessage: (id: string, number: number, message: JobMessage) =>
      upsert('job_messages', id, number, JSON.stringify(message)),

    bulk: <Part extends keyof Bulk>(id: string, part: Part) =>
      db.docs<Bulk[Part]>('SELECT doc FROM job_bulk WHERE job_id = ? AND part = ?', id, part)[0],
    putBulk: <Part extends keyof Bulk>(id: string, part: Part, value: Bulk[Part], at: string) =>
      upsert('job_bulk', id, part, at, JSON.stringify(value)),

    /** Requests and images are routine data. Jobs, their results and their observations are kept. */
    prune(olderThan: string): void {
      const unfinished = `SELECT id FROM jobs WHERE status IN ('queued', 'paused', 'running')`;
      db.sql(`DELETE FROM job_bulk WHERE at < ? AND part <> 'result' AND job_id NOT IN (${unfinished})`).run(olderThan);
      db.sql('DELETE FROM idempotency WHERE at < ?').run(olderThan);
    },
  };
}
