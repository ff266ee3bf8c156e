import { parseArgs } from 'node:util';
import * as z from 'zod';
import { parse } from '../shared/parse.ts';
import { MINUTE } from '../shared/time.ts';
import { crashRounds } from '../tests/crash/rounds.ts';
import { ensureClis } from '../tests/rig/clis.ts';

const count = z.coerce.number().int().positive();
const flags = z.object({ rounds: count.default(200), seed: count.default(1) });
const { values } = parseArgs({ options: { rounds: { type: 'string' }, seed: { type: 'string' } } });

ensureClis();
const { rounds, faults, seen, effects } = await crashRounds({
  ...parse(flags, values, 'Give whole numbers.'),
  patience: 5 * MINUTE,
  tell: console.log,
});
console.table({ ...seen, 'command or terminal': effects });
console.log(faults.length ? `Round ${rounds} failed:\n${faults.join('\n')}` : `No fault in ${rounds} rounds.`);
process.exitCode = faults.length ? 1 : 0;
