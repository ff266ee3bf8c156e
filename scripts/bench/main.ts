import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { describeFigure, type Figure } from './figure.ts';

const folder = join(import.meta.dirname, 'benchmarks');
const known = readdirSync(folder).map((file) => basename(file, '.ts'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;

const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`No benchmark is named "${unknown}". Choose from: ${known.join(', ')}.`);
  process.exit(1);
}

console.log(`Node ${process.versions.node} on ${process.platform}, ${availableParallelism()} × ${cpus()[0]?.model}`);
for (const name of chosen) {
  const benchmark: { measure(): Promise<Figure[]> } = await import(`./benchmarks/${name}.ts`);
  console.log(`\n${name}`);
  for (const figure of await benchmark.measure()) console.log(`  ${describeFigure(figure)}`);
}
