import { statSync } from 'node:fs';
import { type Measurement, type Recount, recount } from '../../shared/deck/measurement.ts';
import type { Project } from '../../shared/deck/model.ts';
import type { Call } from '../../shared/state.ts';
import { measure } from './measure.ts';
import { headFiles, headOf } from './repository.ts';
import type { DeckStore } from './store.ts';

function fingerprint(files: string[]): string {
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((info) => `${info?.ino}:${info?.mtimeMs}`).join();
}

export type Measurer = ReturnType<typeof createMeasurer>;

export function createMeasurer(store: DeckStore) {
  const heads = new Map<string, { files: string[]; seen: string }>();
  let queue: Promise<unknown> = Promise.resolve();

  /**
   * Recounts a project, with `more` paths than it has so far, and runs `then` in the same transaction.
   * One at a time, so that an older count never overwrites a newer one.
   */
  function run<Value>(
    id: string,
    actor: string,
    more: string[][],
    then: (found: Measurement, turned: Recount, call: Call) => Value,
  ): Promise<Value> {
    const result = queue.then(async () => {
      const held = store.held(id);
      const found = await measure(held.project, [...held.all('component').map(({ paths }) => paths), ...more]);
      return store.transact(actor, (call) => {
        const turned = store.apply(id, (now) => recount(now, found, call), call);
        return then(found, turned, call);
      });
    });
    queue = result.catch(() => {});
    return result;
  }

  /** Measures again if HEAD has moved. While it has not, this costs a few `stat` calls. */
  async function followHead({ id, directory, measured }: Project): Promise<void> {
    if (!directory || !measured) return;
    const known = heads.get(directory);
    if (known && known.seen === fingerprint(known.files)) return;
    const files = await headFiles(directory);
    heads.set(directory, { files, seen: fingerprint(files) });
    if ((await headOf(directory)) !== measured.head) await run(id, 'relay', [], () => {});
  }

  return { run, followHead, settled: () => queue };
}
