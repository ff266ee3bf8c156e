import { MINUTE } from '../../../shared/time.ts';
import type { Cli } from './cli.ts';

/** It is not renewed while idle, which also bounds how stale its settings and sign-in can be. */
const LIFETIME = 3 * MINUTE;

/** Keeps at most one process started ahead. Each serves one request, so nothing passes from one to the next. */
export function spareProcess<Link extends { cli: Cli }>(signal: AbortSignal) {
  let spare: { key: string; link: Promise<Link | undefined>; timer: NodeJS.Timeout } | undefined;

  function remove(): Promise<Link | undefined> | undefined {
    const link = spare?.link;
    clearTimeout(spare?.timer);
    spare = undefined;
    return link;
  }
  const discard = async () => (await remove())?.cli.end();
  signal.addEventListener('abort', discard);

  return {
    discard,
    /** `key` stands for all that was fixed when the process started. */
    take: async (key: string) => (spare?.key === key ? remove() : undefined),
    keep(key: string, start: () => Promise<Link>): void {
      if (signal.aborted || spare?.key === key) return;
      discard();
      const link = start().catch(() => undefined);
      spare = { key, link, timer: setTimeout(discard, LIFETIME).unref() };
      link.then((started) => started?.cli.broken).catch(() => (spare?.link === link ? discard() : undefined));
    },
  };
}
