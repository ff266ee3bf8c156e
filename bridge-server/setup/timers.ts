/** Runs `task` every `period` ms until the signal, and never twice at once. */
export function every(period: number, signal: AbortSignal, task: () => unknown, onError: (error: unknown) => void) {
  const timer = setTimeout(async () => {
    try {
      await task();
    } catch (error) {
      onError(error);
    }
    if (!signal.aborted) timer.refresh();
  }, period).unref();
  signal.addEventListener('abort', () => clearTimeout(timer), { once: true });
}

/** Gives a function that says yes at most `count` times in any `period` ms. */
export function rateLimit(count: number, period: number): () => boolean {
  let recent: number[] = [];
  return () => {
    const now = performance.now();
    recent = recent.filter((time) => time > now - period);
    return recent.length < count && recent.push(now) > 0;
  };
}

/** Runs `task` one call at a time. Calls that arrive during a run share the next. */
export function oneAtATime(task: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let waiting: Promise<void> | undefined;
  const start = () => {
    waiting = undefined;
    return task();
  };
  return () => {
    waiting ??= last.then(start, start);
    last = waiting;
    return waiting;
  };
}
