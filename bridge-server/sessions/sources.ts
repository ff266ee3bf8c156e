import { Refusal } from '../../shared/refusal.ts';
import type { Session } from '../../shared/sessions/session.ts';
import type { Adapter, Sink, Watcher, WatchOptions } from '../agents/adapter.ts';

export type Sources = ReturnType<typeof watchSources>;

/** Starts the adapters' watchers, and hides from the other features which agent a session belongs to. */
export function watchSources(
  adapters: Adapter[],
  sinkOf: (source: string) => Sink,
  options: Omit<WatchOptions, 'sink'>,
) {
  const watchers = new Map<string, Watcher | undefined>();
  for (const { source, wraps, watch } of adapters) {
    if (adapters.some((other) => other.wraps === source)) continue;
    const wrapped = adapters.find((other) => other.source === wraps);
    const watcher = watch?.({ ...options, sink: sinkOf(source), unwrapped: wrapped && sinkOf(wrapped.source) });
    for (const name of [source, wraps ?? source]) watchers.set(name, watcher);
  }
  const ready = Promise.all([...watchers.values()].map((watcher) => watcher?.ready));

  return {
    /** Until then, "no sessions" could be a wrong answer. */
    ready,
    statuses: () => adapters.map((adapter) => adapter.status()),
    requireAgent(name: string): void {
      const names = adapters.flatMap(({ source, start }) => (start ? [source] : []));
      if (names.includes(name)) return;
      throw new Refusal('INVALID_INPUT', `agent: The relay cannot start "${name}".`, `Name ${names.join(' or ')}.`);
    },
    hook: (source: string) => watchers.get(source)?.hook,

    /** Settles once sessions and their routes are known. No CLI is started while there is no session. */
    async routesReady(): Promise<void> {
      await ready;
      const inUse = adapters.some(({ source }) => sinkOf(source).sessions().length);
      if (inUse) await Promise.all(adapters.map((adapter) => adapter.loadOffers?.()));
    },

    async refresh(session: Session): Promise<void> {
      await watchers.get(session.source)?.refresh(session);
    },
  };
}
