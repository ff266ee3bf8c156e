import { availableParallelism } from 'node:os';
import { sep } from 'node:path';
import type { CostReport } from '../../shared/costs/report.ts';
import type { Paths } from '../setup/paths.ts';
import { collectCompletions } from './completions.ts';
import { startThread } from './helpers.ts';
import type { Ledger } from './ledger.ts';
import { PLACES_SHOWN } from './read-transcript.ts';
import { type Backlog, scanFiles } from './scan-files.ts';
import type { ScanTask } from './scan-worker.ts';
import { type AgentHome, listTranscripts, type TranscriptFile } from './transcript-files.ts';

/** Less is read before another thread has started. */
const BYTES_WORTH_A_THREAD = 20e6;
/** The heap of a process's first thread cannot be limited and grows as it reads, so it leaves more to the others. */
const MOST_BYTES_TO_SHARE_IN = 600e6;
/** A third would take the process past 200 MB. */
const MOST_THREADS = 2;

function scanOnThread(task: ScanTask): Promise<string[]> {
  const thread = startThread<ScanTask, string[]>('scan-worker');
  return thread.ask(task).finally(() => void thread.stop());
}

async function readAll(ledger: Ledger, files: TranscriptFile[], newBytes: number, first: unknown): Promise<string[]> {
  // With the largest first, the threads finish together.
  files.sort((a, b) => b.size - a.size);
  const backlog: Backlog = { files, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = newBytes < BYTES_WORTH_A_THREAD ? 1 : Math.min(availableParallelism(), MOST_THREADS, files.length);
  const takesPart = newBytes <= MOST_BYTES_TO_SHARE_IN;
  const length = takesPart ? threads - 1 : threads;
  const others = Array.from({ length }, () => scanOnThread({ ledger: ledger.path, backlog }));
  const own = Promise.resolve(first).then(() => (takesPart ? scanFiles(ledger, backlog) : []));
  return (await Promise.all([...others, own])).flat();
}

function skippedIn(ledger: Ledger, wholeFiles: string[]): CostReport['skipped'] {
  const lines = `
    SELECT bookmarks.path || ':' || line.value AS place FROM bookmarks, json_each(doc, '$.unreadable_lines') AS line
    WHERE unreadable ORDER BY bookmarks.path, line.value LIMIT ${PLACES_SHOWN}`;
  const places = ledger
    .sql(lines)
    .all()
    .map(({ place }) => String(place));
  const count = Number(ledger.sql('SELECT sum(unreadable) AS count FROM bookmarks').get()?.count);
  return { count: count + wholeFiles.length, places: [...wholeFiles, ...places].slice(0, PLACES_SHOWN) };
}

/** A file that has not grown was rewritten. */
const unreadBytes = (size: number, offset: number) => (size > offset ? size - offset : size);

/**
 * Brings the ledger up to date with completions and the agents' files, and says what could not be read. This thread
 * waits for `first` before it joins in, so that the caller can load its own code while the others start.
 */
export async function catchUp(
  ledger: Ledger,
  paths: Paths,
  homes: AgentHome[],
  first?: Promise<unknown>,
): Promise<CostReport['skipped']> {
  collectCompletions(ledger, paths.database);
  const marks = ledger.sql(`SELECT path, version, doc ->> 'offset' AS offset FROM bookmarks`).all();
  const earlier = new Map(marks.map((mark) => [String(mark.path), mark]));
  const { roots, files, unreadable } = listTranscripts(homes);

  // Only the bookmark of a deleted file goes. Its responses stay for good.
  const present = new Set(files.map(({ path }) => path));
  const gone = [...earlier.keys()].filter(
    (path) => !present.has(path) && roots.some((root) => path.startsWith(root + sep)),
  );
  const forget = 'DELETE FROM bookmarks WHERE path IN (SELECT value FROM json_each(?))';
  if (gone.length) ledger.write(() => ledger.sql(forget).run(JSON.stringify(gone)));

  const changed = files.filter(({ path, version }) => earlier.get(path)?.version !== version);
  const newBytes = changed.reduce(
    (sum, { path, size }) => sum + unreadBytes(size, Number(earlier.get(path)?.offset ?? 0)),
    0,
  );
  return skippedIn(ledger, [...unreadable, ...(await readAll(ledger, changed, newBytes, first))]);
}
