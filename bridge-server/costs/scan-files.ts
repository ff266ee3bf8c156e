import type { ModelResponse } from '../agents/usage-reader.ts';
import { USAGE_READERS } from '../agents/usage-readers.ts';
import type { Ledger } from './ledger.ts';
import { type Bookmark, readTranscript } from './read-transcript.ts';
import { type Sighting, saveResponses } from './response-table.ts';
import { isMissing, type TranscriptFile } from './transcript-files.ts';

/** Small enough to stay in the processor's cache while its lines are searched. */
const CHUNK_SIZE = 256 * 1024;
/** Larger commits are faster, and smaller ones take less memory. */
const RESPONSES_PER_COMMIT = 10_000;

/** Files to read, shared between threads. */
export interface Backlog {
  files: TranscriptFile[];
  /** How many of them have been taken. */
  taken: Int32Array;
}

const isFileFault = (error: unknown) => error instanceof Error && 'syscall' in error;

/** Takes files until none is left, and gives the paths of those that could not be read. */
export function scanFiles(ledger: Ledger, { files, taken }: Backlog): string[] {
  const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
  const unreadable: string[] = [];
  const sightings: Sighting[] = [];
  const finished = new Map<TranscriptFile, Bookmark>();

  // A bookmark is never saved before its responses, so a scan that is killed loses nothing.
  function commit(): void {
    ledger.write(() => {
      saveResponses(ledger, sightings.splice(0));
      const save = ledger.sql('INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?, ?)');
      for (const [{ path, version }, mark] of finished) save.run(path, version, mark.unreadable, JSON.stringify(mark));
    });
    finished.clear();
  }

  function scan(file: TranscriptFile): void {
    const { source, born, path } = file;
    const reader = USAGE_READERS[source];
    if (!reader) return;
    const [earlier] = ledger.docs<Bookmark>('SELECT doc FROM bookmarks WHERE path = ?', path);
    function found(response: ModelResponse): void {
      const last = sightings.at(-1);
      // The lines of one response follow each other, and each would overwrite the one before.
      const isOutdated =
        last?.response.id === response.id && last.born === born && last.response.output <= response.output;
      if (isOutdated && last.response.copied === response.copied) last.response = response;
      else if (sightings.push({ response, source, born }) >= RESPONSES_PER_COMMIT) commit();
    }
    finished.set(file, readTranscript(file, reader, earlier, found, buffer));
  }

  const take = () => files[Atomics.add(taken, 0, 1)];
  for (let file = take(); file; file = take()) {
    try {
      scan(file);
    } catch (error) {
      if (!isFileFault(error)) throw error;
      if (!isMissing(error)) unreadable.push(file.path);
    }
  }
  if (finished.size || sightings.length) commit();
  return unreadable;
}
