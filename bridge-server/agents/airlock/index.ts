import type { Session } from '../../../shared/sessions/session.ts';
import { findProgram } from '../../setup/self.ts';
import type { Adapter, AgentSetup } from '../adapter.ts';
import { canPin, execute, pinning, relaunching, throughAirlock } from './continue.ts';
import { conversationOwnership } from './ownership.ts';
import { type Routers, watchRouters } from './routers.ts';
import { offersOf, routeFor } from './routes.ts';
import { sessionsFolder } from './session-files.ts';
import { splitSink } from './split-sink.ts';

const SOURCE = 'airlock';

/** Claude Code behind an Airlock router. `claude` reads its files, fences it, and says how it is resumed. */
export function airlock({ router: named }: AgentSetup, claude: Adapter): Adapter {
  const { source, start } = claude;
  const asPlain = (session: Session): Session => ({ ...session, source });
  let routers: Routers | undefined;

  return {
    source: SOURCE,
    wraps: source,
    execute,
    unfenced: claude.unfenced,
    start:
      start &&
      ((session, handoff) => throughAirlock(start(asPlain(session), { ...handoff, target_source: source }), handoff)),
    // Claude Code learns a reset time only from a limit that Airlock passed through.
    continuesByItself: ({ pid, active_provider }) => pid !== null && active_provider === 'anthropic',
    billing: ({ active_model }) => routeFor(active_model ?? '', []).billing,

    // Without a pin, only a route that has a name can be started.
    offers: (session) => offersOf(session).filter(({ aliases }) => aliases.length > 0 || canPin(session)),

    // A pin would not wake a session that waited for its own model's reset.
    continuation: (session, target) =>
      canPin(session) && target.id !== session.active_model
        ? pinning(target.id)
        : relaunching(session, target.id, claude.continuation(session, target)),

    status: () => ({
      source: SOURCE,
      name: 'Airlock',
      looked_in: [...(named ? [named.url] : []), sessionsFolder()],
      program: findProgram('airlock'),
      install_command: null,
      connected: null,
      connect_command: null,
      problem: routers?.problem() ?? null,
    }),

    watch(options) {
      const { sink, unwrapped } = options;
      const ownership = conversationOwnership(sink, unwrapped);
      const found = watchRouters(options, ownership, named);
      const files = claude.watch?.({ ...options, sink: splitSink(sink, unwrapped, ownership, found) });
      routers = found;
      return {
        ...files,
        ready: Promise.all([found.ready, files?.ready]).then(),
        async refresh(session) {
          if (session.source === SOURCE) await found.lookAround();
          await files?.refresh(session);
        },
      };
    },
  };
}
