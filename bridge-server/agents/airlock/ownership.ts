import { sessionKey } from '../../../shared/sessions/session.ts';
import { iso } from '../../../shared/time.ts';
import type { Sink } from '../adapter.ts';

export type Ownership = ReturnType<typeof conversationOwnership>;

/** Keeps each conversation in one source: Airlock's from when it runs under Airlock, until it is opened without. */
export function conversationOwnership(sink: Sink, plain: Sink | undefined) {
  /** Moves that are not committed yet. */
  const moving = new Map<string, { toAirlock: boolean; done: Promise<unknown> }>();
  const keyIn = (source: string, id: string) => sessionKey({ source, id, realm: 'local' });
  const has = (id: string) => moving.get(id)?.toAirlock ?? sink.session(id)?.native.under_airlock === true;

  async function move(id: string, to: Sink, key: string): Promise<void> {
    const toAirlock = to === sink;
    const observations = [{ at: iso(Date.now()), facts: { native: { under_airlock: toAirlock } } }];
    const done = Promise.all([to.adopt(id, key), to.report(id, { observations })]);
    moving.set(id, { toAirlock, done });
    await done.finally(() => moving.delete(id));
  }

  return {
    has,

    /** `placeholder` is the id that it went by until now, if any. */
    async take(id: string, placeholder?: string): Promise<void> {
      await (has(id) ? moving.get(id)?.done : move(id, sink, keyIn('claude-code', id)));
      if (!placeholder || placeholder === id) return;
      // What Claude Code's files said of it goes on top, so that its task and its block both survive.
      const { task = null, permission_mode = null, pid = null, native = {} } = sink.session(id) ?? {};
      const observations = [{ at: iso(Date.now()), facts: { task, permission_mode, pid, native } }];
      await Promise.all([sink.adopt(id, keyIn('airlock', placeholder)), sink.report(id, { observations })]);
    },

    async release(id: string): Promise<void> {
      if (plain && has(id)) await move(id, plain, keyIn('airlock', id));
    },
  };
}
