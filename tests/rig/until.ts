import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';

interface Options {
  /** What is awaited, for the failure message. By default, the probe's source. */
  what?: string;
  /** Evidence for the failure message, such as a screen or a log. */
  show?: () => unknown;
  timeout?: number;
}

type Falsy = false | 0 | '' | null | undefined;

/** Polls until `probe` gives something truthy, and returns that. A throw counts as "not yet". */
export async function until<T>(
  probe: () => T | Falsy | Promise<T | Falsy>,
  { what = String(probe), show, timeout = 30_000 }: Options = {},
): Promise<T> {
  // Made now, so that its stack names the caller.
  const failure = new Error();
  const deadline = performance.now() + timeout;
  let last: unknown;
  do {
    try {
      const value = await probe();
      if (value) return value;
      last = value;
    } catch (error) {
      last = error;
    }
    await sleep(25);
  } while (performance.now() < deadline);

  const evidence = show ? await show() : last;
  const shown = typeof evidence === 'string' ? evidence : inspect(evidence, { depth: 5 });
  failure.message = `Waited ${timeout} ms for ${what}. Last seen:\n${shown}`;
  if (last instanceof Error) failure.cause = last;
  throw failure;
}
