import { useEffect, useReducer, useRef } from 'preact/hooks';
import type { ActionView } from '../../shared/api.ts';
import { coveredAmong } from '../../shared/approvals/action.ts';

/** Longer than a double click. */
const SETTLE_MS = 600;

/**
 * - `ready`: the buttons work.
 * - `settling`: the person brought this action up, but a second click may be on its way. It passes by itself.
 * - `changed`: something else put it in place of what they were reading. It lasts until they acknowledge that.
 */
export type Readiness = 'ready' | 'settling' | 'changed';

export interface Review {
  action: ActionView | undefined;
  place: number;
  count: number;
  readiness: Readiness;
  /** Moves through the inbox. */
  turn(by: number): void;
  acknowledge(): void;
  /** Runs something of the person's own that will change or remove the action. It resolves to whether it did. */
  expecting(change: () => Promise<boolean>): Promise<boolean>;
}

const termsOf = (action: ActionView | undefined) => action && `${action.id} ${action.revision}`;

/** A group answers for the actions that it covers, so those are shown only when asked for by id. */
function queueOf(actions: ActionView[], wanted: string): ActionView[] {
  const covered = coveredAmong(actions);
  return actions.filter(({ id }) => id === wanted || !covered.has(id));
}

/** Shows one action at a time, and keeps a click that was meant for one from landing on another. */
export function useReview(actions: ActionView[] | undefined): Review {
  const [, redraw] = useReducer((count: number, _: undefined) => count + 1, 0);
  const seen = useRef<{ id: string; terms?: string; expected?: string; readiness?: Readiness }>({
    id: location.hash.slice(1),
  }).current;

  const queue = queueOf(actions ?? [], seen.id);
  const action = queue.find(({ id }) => id === seen.id) ?? queue[0];
  const terms = termsOf(action);
  // Worked out while rendering, so that new terms are never on the screen with live buttons.
  if (actions && seen.readiness === undefined) seen.readiness = 'ready';
  else if (terms !== seen.terms) seen.readiness = seen.terms === seen.expected || !seen.terms ? 'settling' : 'changed';
  if (terms !== seen.terms) Object.assign(seen, { id: action?.id ?? '', terms, expected: undefined });

  function become(readiness: Readiness) {
    seen.readiness = readiness;
    redraw(undefined);
  }
  useEffect(() => {
    if (seen.readiness !== 'settling') return;
    const timer = setTimeout(() => seen.terms === terms && become('ready'), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [terms, seen.readiness]);

  const place = action ? queue.indexOf(action) : 0;
  return {
    action,
    place,
    count: queue.length,
    readiness: seen.readiness ?? 'settling',
    turn(by) {
      Object.assign(seen, { id: queue.at((place + by) % queue.length)?.id, expected: terms });
      redraw(undefined);
    },
    acknowledge: () => become('settling'),
    async expecting(change) {
      seen.expected = terms;
      const worked = await change();
      if (!worked && seen.expected === terms) seen.expected = undefined;
      return worked;
    },
  };
}
