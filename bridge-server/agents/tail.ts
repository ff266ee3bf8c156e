import { stat } from 'node:fs/promises';
import type { Observation } from '../../shared/sessions/observe.ts';
import { iso } from '../../shared/time.ts';
import { readJsonLines, readLines, type Span } from './json-lines.ts';

const FIRST_LOOK = 128 * 1024;
const DEEPEST_LOOK = 64 * 1024 * 1024;

/** Turns a vendor's lines into observations. It sees them in order, and may remember earlier ones. */
export type Translator = (line: unknown, fallbackTime: string) => Observation | undefined;

/** A line's own time, where it has one that can be read. */
export function timeOf(timestamp: string | null | undefined, fallbackTime: string): string {
  const written = Date.parse(timestamp ?? '');
  return Number.isNaN(written) ? fallbackTime : iso(written);
}

export interface Tailed {
  observations: Observation[];
  offset: number;
  /** True when the file was met in mid-life, and only its end was read. */
  fresh: boolean;
  modified_at: string;
}

/** Follows one append-only file by offset. Its past is read only as far back as the latest task. */
export function tail(path: string, known: number | undefined, newTranslator: () => Translator) {
  let translate = newTranslator();

  async function read(span: Span, modified_at: string) {
    const observations: Observation[] = [];
    const { offset, skipped } = await readJsonLines(path, span, (line) => {
      const observation = translate(line, observations.at(-1)?.at ?? modified_at);
      if (observation) observations.push(observation);
    });
    if (skipped && (observations.length || !span.midLine)) {
      const summary = `Skipped ${skipped} unreadable ${skipped === 1 ? 'line' : 'lines'} of the transcript`;
      observations.push({ at: modified_at, event: { kind: 'lines_skipped', summary, data: { count: skipped } } });
    }
    return { observations, offset, modified_at };
  }

  /** Looks back no further than `floor`, where a line starts and all before has been read. */
  async function readEnd(floor: number, end: number, modified_at: string) {
    for (let depth = FIRST_LOOK; ; depth *= 4) {
      const start = Math.max(floor, end - depth);
      translate = newTranslator();
      const found = await read({ start, end, midLine: start > floor }, modified_at);
      const hasTask = found.observations.some(({ facts }) => facts?.task);
      const hasModel = found.observations.some(({ facts }) => facts?.active_model);
      if (start === floor || depth >= DEEPEST_LOOK || (hasTask && hasModel)) return found;
    }
  }

  let searchedTo = 0;
  /** A long line arrives in many writes, and only what each has added is searched for its end. */
  async function isInLongLine(lineStart: number, end: number): Promise<boolean> {
    const start = Math.max(lineStart, searchedTo);
    const isWorthSearching = end - lineStart > FIRST_LOOK && start <= end && end - start <= DEEPEST_LOOK;
    const isUnfinished = isWorthSearching && (await readLines(path, { start, end }, () => {})) === start;
    searchedTo = isUnfinished ? end : 0;
    return isUnfinished;
  }

  let offset = known;
  let isStored = true;
  return {
    /** What is new since the last `advance`. Null when the file is gone. */
    async next(): Promise<Tailed | null> {
      const info = await stat(path).catch(() => null);
      if (!info?.isFile()) return null;
      // The same lines come again, and must not look like repeats.
      if (!isStored) translate = newTranslator();
      isStored = false;
      const modified_at = iso(Math.min(info.mtimeMs, Date.now()));
      if (offset !== undefined && (await isInLongLine(offset, info.size))) {
        return { observations: [], offset, fresh: false, modified_at };
      }
      if (offset === undefined || offset > info.size || info.size - offset > DEEPEST_LOOK) {
        const floor = offset === undefined || offset > info.size ? 0 : offset;
        return { ...(await readEnd(floor, info.size, modified_at)), fresh: true };
      }
      return { ...(await read({ start: offset, end: info.size }, modified_at)), fresh: false };
    },

    /** Called once a read is stored, so that a failed write loses nothing. */
    advance(to: number): void {
      offset = to;
      isStored = true;
    },
  };
}
