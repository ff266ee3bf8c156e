import { setTimeout } from 'node:timers/promises';
import { Machine } from '../../../tests/rig/machine.ts';
import { startRelay } from '../../../tests/rig/relay.ts';
import { commitAll, git, writeFiles } from '../../../tests/rig/repository.ts';
import type { Figure } from '../figure.ts';
import { median, millisecondsOf } from '../sampling.ts';

const [FILES, PACKAGES, PER_FOLDER] = [50_000, 40, 10];

function pathOf(number: number): string {
  const folder = Math.floor(number / PER_FOLDER);
  return `packages/p${folder % PACKAGES}/src/area${folder % 7}/part${folder}/f${number}${number % 5 ? '' : '.test'}.ts`;
}

/** Folders, globs below a folder, and globs that must try every file. */
const pathsOf = (number: number) =>
  [[`packages/p${number}`], [`packages/p${number}/**/*.{ts,tsx}`, '!**/*.d.ts'], [`**/p${number}/src`]][number % 3];

interface Counted {
  components: { items: { files: { source: number; tests: number } }[] };
}

export async function measure(): Promise<Figure[]> {
  await using machine = new Machine();
  writeFiles(machine.project, { '.gitignore': 'dist/\n', 'packages/p0/dist/built.js': '' });
  writeFiles(machine.project, Object.fromEntries(Array.from({ length: FILES }, (_, number) => [pathOf(number), ''])));
  await commitAll(machine);
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const components = Array.from({ length: PACKAGES }, (_, at) => ({
    id: `p${at}`,
    name: `p${at}`,
    paths: pathsOf(at),
  }));
  writeFiles(machine.home, { 'map.json': JSON.stringify({ format: 'bridgedeck-project', version: 1, components }) });
  await machine.json('import', '../map.json');

  const [times, listings, waits]: [number[], number[], number[]] = [[], [], []];
  let counted = 0;
  for (let round = 0; round < 7; round++) {
    listings.push(await millisecondsOf(() => git(machine, 'status', '--short')));
    await relay.token();
    const measuring = millisecondsOf(async () => {
      const { items } = (await relay.tool<Counted>('bridge_measure')).components;
      counted = items.reduce((sum, { files }) => sum + files.source + files.tests, 0);
    });
    while (!(await Promise.race([measuring, setTimeout(10)])))
      waits.push(await millisecondsOf(() => relay.get('/healthz')));
    times.push(await measuring);
  }
  return [
    { what: `Measuring ${PACKAGES} components`, value: median(times), unit: 'ms', target: { atMost: 1000 } },
    { what: '"git status" in the same repository', value: median(listings), unit: 'ms' },
    { what: 'Files counted', value: counted, unit: 'files', target: { atLeast: FILES } },
    { what: 'The slowest other request meanwhile', value: Math.max(...waits), unit: 'ms', target: { atMost: 50 } },
  ];
}
