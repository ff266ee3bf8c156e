import { MINUTE, SECOND } from '../../shared/time.ts';
import { Transcript } from '../../tests/console/transcript.ts';
import type { Machine } from '../../tests/rig/machine.ts';

const OPUS = 'claude-opus-5-6';
const SONNET = 'claude-sonnet-5-6';

function workOnRefunds(checkout: Transcript): void {
  const source = 'export function createRefund(order: Order, amount: number) { /* … */ }\n'.repeat(150);
  checkout.useTool(OPUS, 'Bash', { command: 'cat .env' }, 30_000, `GITHUB_TOKEN=ghp_${'made0up'.repeat(5)}x`);
  for (let step = 0; step < 60; step++) {
    checkout.age -= 20 * SECOND;
    checkout.useTool(OPUS, 'Read', { file_path: `src/refunds/step-${step}.ts` }, 30_000 + step * 6000, source);
  }
  checkout.answer(OPUS, 'Refunds now take an idempotency key.', 388_000).prompt('Cover the retry path with tests');
  checkout.age = MINUTE;
  checkout.useTool(OPUS, 'Edit', { file_path: 'src/refunds/create.test.ts' }, 401_000);
  checkout.useTool(OPUS, 'Bash', { command: 'npm test -- refunds' }, 412_000, '2 failed, 31 passed');
}

/** Made-up projects, with Claude Code sessions at work in three of them. */
export function startWorkday(machine: Machine) {
  const start = (project: string, age: number, task: string) =>
    Object.assign(new Transcript(machine, `/home/dev/${project}`), { age }).prompt(task);

  const checkout = start('checkout', 25 * MINUTE, 'Make refunds idempotent');
  workOnRefunds(checkout);
  const search = start('search', 20 * SECOND, 'Profile the slow facet query');
  search.useTool(SONNET, 'Bash', { command: 'make bench' }, 91_400, 'facet query: 412 ms\n'.repeat(400));
  const mobile = start('mobile', 2 * MINUTE, 'Move the settings screen to the new router');
  mobile.useTool(SONNET, 'Read', { file_path: 'src/settings.tsx' }, 264_000);

  for (const transcript of [checkout, search, mobile]) transcript.age = 0;
  return { checkout, search, mobile };
}
