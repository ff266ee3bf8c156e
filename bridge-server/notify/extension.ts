import { NOTICE } from '../../shared/events.ts';
import type { Core } from '../store/core.ts';
import type { Channel } from './notifier.ts';

/** A paired extension hears of notices through the journal, so one that was asleep can still read them. */
export function extensionChannel(core: Core, isPaired: () => boolean): Channel {
  return async ({ kind, title, body, session }) => {
    if (!isPaired()) return;
    const data = { body, needs_you: kind === 'info' ? null : session?.key };
    await core.change('relay', ({ now: at, actor }) => ({
      events: [{ at, category: 'relay', kind: NOTICE, actor, session_key: null, summary: title, data }],
    }));
  };
}
