import { once } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Measurement } from '../../shared/deck/measurement.ts';
import type { FileCount, Project } from '../../shared/deck/model.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';
import { SECOND } from '../../shared/time.ts';
import { findProgram } from '../setup/self.ts';
import { headOf, realDirectory } from './repository.ts';

/** The worker is beside this file, both as source and in the bundle. */
const WORKER = join(import.meta.dirname, `measure-worker${extname(import.meta.filename)}`);
const LONGEST_SECONDS = 30;

/** Only a thread can be stopped in the middle of matching a glob. */
async function countOnWorker(root: string, lists: string[][], stopping: AbortSignal): Promise<FileCount[]> {
  const worker = new Worker(WORKER, { workerData: { root, lists }, execArgv: [] });
  const deadline = AbortSignal.timeout(LONGEST_SECONDS * SECOND);
  try {
    return (await once(worker, 'message', { signal: AbortSignal.any([stopping, deadline]) }))[0];
  } catch (error) {
    const [cause, hint] = deadline.aborted
      ? [`It took over ${LONGEST_SECONDS} s.`, 'Use fewer stars in paths, or add large folders to .gitignore.']
      : [label(messageOf(error), 400), 'Check that "git status" works there.'];
    throw new Refusal('MEASURE_FAILED', `Cannot measure ${root}: ${cause}`, hint);
  } finally {
    void worker.terminate();
  }
}

/** Counts the files under each list of paths. */
export async function measure(
  { id, directory }: Project,
  lists: string[][],
  signal: AbortSignal,
): Promise<Measurement> {
  const hint = `Point to its code with "bridgedeck projects edit ${id} --dir PATH".`;
  if (!directory) throw new Refusal('DIRECTORY_MISSING', `The project ${id} has no folder to measure.`, hint);
  const root = realDirectory(directory, hint);
  if (!findProgram('git')) {
    throw new Refusal('GIT_MISSING', 'Measuring needs git, to honour .gitignore.', "Put git on the relay's PATH.");
  }
  // Read first: if it moves during the count, the next check measures again.
  const head = await headOf(root);
  const counts = await countOnWorker(root, lists, signal);
  const byPaths = new Map(lists.map((paths, index) => [JSON.stringify(paths), counts[index]]));
  return { head, filesOf: (paths) => byPaths.get(JSON.stringify(paths)) };
}
