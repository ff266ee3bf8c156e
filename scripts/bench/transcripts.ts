import { closeSync, mkdirSync, openSync, utimesSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY } from '../../shared/time.ts';
import { conversation, emptyTotals, type Setting } from './conversation.ts';
import { type Random, seededRandom } from './random.ts';

const MODELS = ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-haiku-5-5'];
const EPOCH = Date.UTC(2025, 0, 1);

interface Options {
  /** Claude Code's config folder. */
  folder: string;
  /** At least this much is written. */
  bytes: number;
  seed?: number;
}

const newTotals = () => ({ files: 0, bytes: 0, ...emptyTotals() });
const projectOf = (folder: string, cwd: string) => join(folder, 'projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'));

function writeTranscript(
  path: string,
  random: Random,
  setting: Setting & { bytes: number; blocked?: boolean },
  totals: ReturnType<typeof newTotals>,
): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'w');
  const enough = totals.bytes + setting.bytes;
  const talk = conversation(random, setting, totals, (line) => {
    totals.bytes += writeSync(file, `${JSON.stringify(line)}\n`);
  });
  while (totals.bytes < enough) talk.addTurn();
  if (setting.blocked) talk.hitLimit();
  closeSync(file);
  totals.files++;
}

/** Writes one long session, by default stopped on a limit just now. Gives its id, its path and what it holds. */
export function generateSession(options: Options & { cwd: string; blocked?: boolean }) {
  const { folder, bytes, cwd, seed = 1, blocked = true } = options;
  const random = seededRandom(seed);
  const id = random.uuid();
  const path = join(projectOf(folder, cwd), `${id}.jsonl`);
  const totals = newTotals();
  const setting = { id, cwd, model: 'claude-opus-5-6', isSidechain: false, startsAt: EPOCH };
  writeTranscript(path, random, { ...setting, bytes, blocked }, totals);
  return { id, path, ...totals };
}

/** Writes months of old sessions in 20 projects, some with subagents. Gives what they hold. */
export function generateHistory({ folder, bytes, seed = 1 }: Options) {
  const random = seededRandom(seed);
  const totals = newTotals();
  while (totals.bytes < bytes) {
    const id = random.uuid();
    const cwd = `/srv/project-${random.between(1, 20)}`;
    const setting = { id, cwd, model: random.oneOf(MODELS), startsAt: EPOCH + random.between(0, 90 * DAY) };
    const write = (name: string, isSidechain: boolean, bytes: number) => {
      const path = join(projectOf(folder, cwd), name);
      writeTranscript(path, random, { ...setting, isSidechain, bytes }, totals);
      utimesSync(path, new Date(setting.startsAt), new Date(setting.startsAt));
    };
    write(`${id}.jsonl`, false, random.size(500_000, 30_000_000));
    while (random.chance(0.35)) {
      write(join(id, 'subagents', `agent-${random.hex(17)}.jsonl`), true, random.size(100_000, 2_000_000));
    }
  }
  return totals;
}
