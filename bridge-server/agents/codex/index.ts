import { join } from 'node:path';
import { parse } from '../../../shared/parse.ts';
import { findProgram } from '../../setup/self.ts';
import type { Adapter, AgentSetup, Watcher, WatchOptions } from '../adapter.ts';
import { refusalFor } from '../fence.ts';
import { hooksAreOn } from '../hook-settings.ts';
import { watchDaemon } from './daemon.ts';
import { codexHome } from './home.ts';
import { HOOK_EVENTS, hookSchema, learnFromHook } from './hook.ts';
import { notesOf, SOURCE } from './notes.ts';
import { codexOffers } from './offers.ts';
import { levelOf, POLICY_BY_LEVEL, policyOnReturn } from './permissions.ts';
import { continuationOf, FOLDER_TRUST, launchWith, startOf, unfencedProcess } from './resume.ts';
import { watchCodexHome } from './watch.ts';

export function codex({ paths, command }: AgentSetup): Adapter {
  const home = codexHome(process.env);
  const hooksFile = join(home, 'hooks.json');
  const connect = `${command} connect ${SOURCE}`;
  const offers = codexOffers(home, paths.home);

  function watch(options: WatchOptions): Watcher {
    const { sink, warn } = options;
    const files = watchCodexHome(home, options);
    const askDaemon = watchDaemon(home, options, files);
    return {
      ready: files.ready,
      refresh: (session) => files.refresh(session).then(askDaemon),
      hook(payload, fence) {
        const hook = parse(hookSchema, payload, "Send one of Codex's hook payloads.");
        // The CLI waits for the answer, so it does not wait for this.
        learnFromHook(hook, sink, files.readNamed).catch(warn);
        const session = sink.session(hook.session_id);
        const reason = session && fence(session);
        // With Claude Code's `continue: false` added, Codex would discard the refusal and run the tool.
        return reason ? refusalFor(hook.hook_event_name, reason) : null;
      },
    };
  }

  return {
    source: SOURCE,
    watch,
    loadOffers: offers.load,
    offers: offers.for,
    billing: offers.billing,
    continuation: continuationOf,
    async execute(session, handoff) {
      if (handoff.continuation.kind === 'pin') await (await import('./pin.ts')).pinModel(home, session.id, handoff);
    },
    start: (session, handoff) => startOf(session, handoff, offers.catalog(), home),
    // Resuming a thread that ended on a usage limit, Codex 0.177 sometimes discards the prompt on its command line.
    resend: async ({ id }, { instructions }) => (await import('./queue.ts')).queueMessage(id, instructions, paths.home),
    unfenced: (session) => unfencedProcess(session, connect),
    worker: async (signal) =>
      (await import('./worker/index.ts')).codexWorker({ home: paths.home, env: process.env, signal }),

    status: () => ({
      source: SOURCE,
      name: 'Codex',
      looked_in: [join(home, 'sessions')],
      program: findProgram('codex'),
      install_command: 'npm install -g @openai/codex',
      connected: hooksAreOn(hooksFile, HOOK_EVENTS),
      connect_command: connect,
      problem: offers.problem(),
    }),

    portable: {
      transcriptOf(session) {
        const { rollout } = notesOf(session);
        return rollout ? { source: SOURCE, path: rollout, folder: home } : null;
      },
      destination: (own) => ({
        source: SOURCE,
        folder: home,
        provider: (own ? notesOf(own) : offers.catalog()).provider,
      }),
      levelOf: (session) => levelOf(notesOf(session).policy),
      arrival: (level, earlier) =>
        earlier
          ? launchWith(policyOnReturn(level, notesOf(earlier).policy))
          : launchWith(POLICY_BY_LEVEL[level], FOLDER_TRUST),
    },

    sessionVariable: 'CODEX_SESSION_ID',
    serverFault: async () => (await import('./connect.ts')).serverFault(home),
    settings: {
      connect: async () => (await import('./connect.ts')).connect(home, hooksFile, paths),
      disconnect: async () => (await import('./connect.ts')).disconnect(home, hooksFile),
    },
  };
}
