import type { Measurement } from '../../shared/deck/measurement.ts';
import type { Project } from '../../shared/deck/model.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label, messageOf } from '../../shared/text.ts';
import { findProgram } from '../setup/self.ts';
import { headOf, realDirectory } from './repository.ts';

/** Counts the files under each list of paths. */
export async function measure({ id, directory }: Project, lists: string[][]): Promise<Measurement> {
  const hint = `Point to its code with "bridgedeck projects edit ${id} --dir PATH".`;
  if (!directory) throw new Refusal('DIRECTORY_MISSING', `The project ${id} has no folder to measure.`, hint);
  const root = realDirectory(directory, hint);
  if (!findProgram('git')) {
    throw new Refusal('GIT_MISSING', 'Measuring needs git, to honour .gitignore.', "Put git on the relay's PATH.");
  }
  // Read first: if it moves during the count, the next check measures again.
  const head = await headOf(root);
  const counts = await (await import('./count-files.ts')).countFiles(root, lists).catch((error) => {
    const message = `Cannot measure ${root}: ${label(messageOf(error), 400)}`;
    throw new Refusal('MEASURE_FAILED', message, 'Check that "git status" works there.');
  });
  const byPaths = new Map(lists.map((paths, index) => [JSON.stringify(paths), counts[index]]));
  return { head, filesOf: (paths) => byPaths.get(JSON.stringify(paths)) };
}
