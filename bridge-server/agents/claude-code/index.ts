import { basename, dirname, join } from 'node:path';
import { parse } from '../../../shared/parse.ts';
import type { Billing, Session } from '../../../shared/sessions/session.ts';
import { messageOf } from '../../../shared/text.ts';
import { HOUR, MINUTE } from '../../../shared/time.ts';
import { findProgram } from '../../setup/self.ts';
import type { Adapter, AgentSetup, Watcher, WatchOptions } from '../adapter.ts';
import { hooksAreOn } from '../hook-settings.ts';
import { askCatalog, FALLBACK_CATALOG } from './catalog.ts';
import { configFolders } from './config-folders.ts';
import { fenceAnswer, HOOK_EVENTS, hookSchema, learnFromHook } from './hook.ts';
import { SESSION_VARIABLE } from './mcp.ts';
import { notesOf } from './notes.ts';
import { permissionPrompts } from './permission-prompt.ts';
import { portable } from './portable.ts';
import { continuationOf, startOf, unfencedProcess } from './resume.ts';
import { statusLineSchema, usageReporter } from './status-line.ts';
import { billingOfCredential } from './usage-billing.ts';
import { watchConfigFolder } from './watch.ts';

const SOURCE = 'claude-code';

export function claudeCode({ paths, command }: AgentSetup): Adapter {
  const { chosenFolder, usualFolder, mainFolder } = configFolders();
  const settings = join(mainFolder, 'settings.json');
  const connect = `${command} connect ${SOURCE}`;
  const folderOf = (session: Session) => notesOf(session).config_folder ?? mainFolder;

  let catalog = FALLBACK_CATALOG;
  let problem: string | null = null;
  let asking = Promise.resolve();
  let askAgainAt = 0;

  async function ask(program: string): Promise<void> {
    try {
      catalog = await askCatalog(program, paths.home);
      problem = null;
    } catch (error) {
      problem = `${program} did not list its models (${messageOf(error)}), so a built-in table is used. Check that it runs.`;
      askAgainAt = Date.now() + 5 * MINUTE;
    }
  }

  function billing(session: Session): Billing {
    const { credential } = notesOf(session);
    return credential ? billingOfCredential(credential) : catalog.billing;
  }

  /** Watches the main config folder, and any other whose hooks call in. */
  function watch(options: WatchOptions): Watcher {
    const { sink, warn } = options;
    const watchers = new Map<string, ReturnType<typeof watchConfigFolder>>();
    const reportUsage = usageReporter(sink);
    const holdPermission = permissionPrompts(options);
    function watcherOf(folder: string, late = false) {
      const accountPrefix = folder === mainFolder ? '' : `${folder}:`;
      const watcher =
        watchers.get(folder) ??
        watchConfigFolder({ ...options, folder, late, accountPrefix, probeDirectory: paths.home });
      watchers.set(folder, watcher);
      return watcher;
    }

    return {
      ready: Promise.all(
        [mainFolder, ...sink.sessions().map(folderOf)].map((folder) => watcherOf(folder).ready),
      ).then(),
      refresh: (session) => watcherOf(folderOf(session)).refresh(session),
      hook(payload, fence, gone) {
        const statusLine = statusLineSchema.safeParse(payload).data;
        if (statusLine) {
          reportUsage(statusLine).catch(warn);
          return null;
        }
        const hook = parse(hookSchema, payload, "Send one of Claude Code's hook payloads.");
        const projects = dirname(dirname(hook.transcript_path ?? ''));
        const folder = basename(projects) === 'projects' ? dirname(projects) : mainFolder;
        // The CLI waits for the answer, so it does not wait for this.
        setImmediate(() => learnFromHook(hook, sink, watcherOf(folder, true), folder).catch(warn));
        const session = sink.session(hook.session_id);
        const reason = session && fence(session);
        const refusal = reason ? fenceAnswer(hook.hook_event_name, reason) : null;
        return refusal ?? holdPermission(payload, watcherOf(folder, true), gone);
      },
    };
  }

  return {
    source: SOURCE,
    watch,
    billing,
    continuation: continuationOf,

    status: () => ({
      source: SOURCE,
      name: 'Claude Code',
      looked_in: [join(mainFolder, 'projects')],
      program: findProgram('claude'),
      install_command: 'npm install -g @anthropic-ai/claude-code',
      connected: hooksAreOn(settings, HOOK_EVENTS),
      connect_command: connect,
      problem,
    }),

    loadOffers() {
      const program = Date.now() >= askAgainAt && findProgram('claude');
      if (program) {
        askAgainAt = Date.now() + 6 * HOUR;
        asking = ask(program);
      }
      return asking;
    },

    offers(session) {
      const isOwn = session.source === SOURCE;
      if (!isOwn && !catalog.credential) return [];
      const usual = isOwn ? billing(session) : catalog.billing;
      return catalog.models.map(({ costs_extra, ...model }) => ({
        ...model,
        source: SOURCE,
        provider: isOwn ? session.active_provider : 'anthropic',
        account: isOwn ? session.account : catalog.credential,
        billing: costs_extra ? 'metered' : usual,
      }));
    },

    start(session, handoff) {
      const configFolder = session.source === SOURCE ? folderOf(session) : mainFolder;
      // Naming the usual folder is not the same as leaving it unnamed: it moves `.claude.json`.
      const configVariable = configFolder === usualFolder && chosenFolder !== usualFolder ? null : configFolder;
      return startOf(session, handoff, { configFolder, configVariable, usualCredential: catalog.credential });
    },

    unfenced: (session) => unfencedProcess(session, folderOf(session), connect),

    continuesByItself: (session) => session.pid !== null && billing(session) === 'flat',
    portable: portable(SOURCE, mainFolder, folderOf),
    worker: async (signal) =>
      (await import('./worker/index.ts')).claudeCodeWorker({ home: paths.home, env: process.env, signal }),

    sessionVariable: SESSION_VARIABLE,
    serverFault: async () => (await import('./connect.ts')).serverFault(SOURCE),
    settings: {
      connect: async () => (await import('./connect.ts')).connect(settings, paths, SOURCE),
      disconnect: async () => (await import('./connect.ts')).disconnect(settings, SOURCE),
    },
  };
}
