import { statSync } from 'node:fs';
import { type Measurement, type Recount, recount } from '../../shared/deck/measurement.ts';
import type { Project } from '../../shared/deck/model.ts';
import type { Call } from '../../shared/state.ts';
import { messageOf } from '../../shared/text.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';
import { measure } from './measure.ts';
import { headFiles, headOf } from './repository.ts';
import type { DeckStore } from './store.ts';

function fingerprint(files: string[]): string {
  const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return stats.map((info) => `${info?.ino}:${info?.mtimeMs}`).join();
}

export type Measurer = ReturnType<typeof createMeasurer>;

export function createMeasurer(store: DeckStore, { signal, warn }: FeatureParts) {
  const heads = new Map<string, { files: string[]; seen: string; check: Promise<string | undefined> }>();
  const queues = new Map<string, Promise<unknown>>();

  /**
   * Recounts a project, with `more` paths than it has so far, and runs `then` in the same transaction.
   * One at a time for each project, so that an older count never overwrites a newer one.
   */
  function run<Value>(
    id: string,
    actor: string,
    more: string[][],
    then: (call: Call, found: Measurement, turned: Recount) => Value,
  ): Promise<Value> {
    const result = (queues.get(id) ?? Promise.resolve()).then(async () => {
      const held = store.held(id);
      const found = await measure(held.project, [...held.all('component').map(({ paths }) => paths), ...more], signal);
      heads.delete(held.project.directory ?? '');
      return store.transact(actor, (call) => {
        const turned = store.apply(id, (now) => recount(now, found, call), call);
        return then(call, found, turned);
      });
    });
    queues.set(
      id,
      result.catch(() => {}),
    );
    return result;
  }

  async function measureIfMoved(id: string, directory: string): Promise<undefined> {
    if ((await headOf(directory)) !== store.held(id).project.measured?.head) await run(id, 'relay', [], () => {});
  }

  /** Measures again if HEAD has moved, and gives the reason if that failed. At rest, it costs a few `stat` calls. */
  async function followHead({ id, directory, measured }: Project): Promise<string | undefined> {
    if (!directory || !measured) return undefined;
    const known = heads.get(directory);
    if (known && known.seen === fingerprint(known.files)) return known.check;
    const files = await headFiles(directory);
    const seen = fingerprint(files);
    const check = measureIfMoved(id, directory).catch((error) => {
      if (!signal.aborted) warn(error);
      return messageOf(error);
    });
    heads.set(directory, { files, seen, check });
    return check;
  }

  /** A project as of its present HEAD, or as last measured, with the reason. */
  async function current(project: Project) {
    const not_measured = await followHead(project);
    return { held: store.held(project.id), not_measured };
  }

  return { run, followHead, current };
}
