import { hash } from 'node:crypto';
import { chmodSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { isKept } from '../shared/events.ts';
import { createGateway } from '../shared/host/gateway.ts';
import { type Given, recorder } from '../shared/host/recorder.ts';
import { viewRoutes } from '../shared/host/view-routes.ts';
import type { Session } from '../shared/sessions/session.ts';
import { DAY, HOUR, iso, MINUTE, SECOND } from '../shared/time.ts';
import { lockdown } from './access/lockdown.ts';
import { accessRoutes } from './access/routes.ts';
import { createSignIn } from './access/sign-in.ts';
import { tokenRoutes } from './access/token-routes.ts';
import { createTokens } from './access/tokens.ts';
import { GENERIC } from './agents/generic/index.ts';
import { createAdapters } from './agents/index.ts';
import { approvalRoutes } from './approvals/routes.ts';
import { createRegistry } from './approvers/registry.ts';
import { approverRoutes } from './approvers/routes.ts';
import { chatRoutes } from './chat/routes.ts';
import { startCosts } from './costs/service.ts';
import { startDeck } from './deck/service.ts';
import { fenceMessage } from './handoffs/fence-message.ts';
import { startHandoffs } from './handoffs/service.ts';
import { serveRoutes } from './http/app.ts';
import { consoleRoutes } from './http/console-files.ts';
import { siteAt } from './http/guard.ts';
import { listenOnLoopback, listenOnSocket } from './http/listen.ts';
import { ingestRoutes } from './ingest/routes.ts';
import { loadProfiles } from './jobs/profiles.ts';
import { startJobs } from './jobs/service.ts';
import { mcpRoutes } from './mcp/routes.ts';
import { startNamedActions } from './named-actions/service.ts';
import { actionTool } from './named-actions/tool.ts';
import { openChannels } from './notify/channels.ts';
import { extensionChannel } from './notify/extension.ts';
import { createNotifier } from './notify/notifier.ts';
import { triggers } from './notify/triggers.ts';
import { openAiRoutes } from './openai/routes.ts';
import { startPermissions } from './permissions/service.ts';
import { relayState } from './relay-state.ts';
import { sessionRoutes } from './sessions/routes.ts';
import { prunePositions, setPosition, sinkFor } from './sessions/sink.ts';
import { watchSources } from './sessions/sources.ts';
import { loadConfig } from './setup/config.ts';
import { enterHome, type Paths } from './setup/paths.ts';
import { selfCommand, VERSION } from './setup/self.ts';
import { every } from './setup/timers.ts';
import { mirrorDecisions } from './store/audit-log.ts';
import { openDatabase } from './store/database.ts';
import { tryLock } from './store/lock.ts';
import { startUpkeep } from './upkeep/service.ts';
import { liveRoutes } from './views/routes.ts';
import { startWorkflows } from './workflows/service.ts';

const ROUTINE_EVENTS_KEPT = 1_000_000;
const PRUNING_REST = 3;

export interface RelayOptions {
  paths: Paths;
  given: Given;
  source?: string;
  routerUrl?: string;
  models: string[];
  notify: string[];
  desktopNotify: boolean;
  dryRun: boolean;
  port?: number;
  /** Whether the login service started it. */
  isService: boolean;
  warn(error: unknown): void;
}

export type Relay = NonNullable<Awaited<ReturnType<typeof startRelay>>>;

/** The composition root. Null when another relay already has this state directory. */
export async function startRelay(options: RelayOptions) {
  const { paths, given, warn } = options;
  const config = loadConfig(paths);
  const command = selfCommand(paths);
  const channels = await openChannels([...config.notify, ...options.notify], options.desktopNotify);
  const router = options.routerUrl ? { url: options.routerUrl, directory: given.directory } : undefined;
  // Without its wrapper, a wrapped session would be taken for a plain one.
  const adapters = createAdapters({ paths, command, router }).filter(
    ({ source, wraps }) => !options.source || [source, wraps].includes(options.source) || source === GENERIC,
  );

  const profiles = loadProfiles(config, given.directory, paths.config);

  const socketAddress = enterHome(paths);
  chmodSync(paths.home, 0o700);
  const lock = tryLock(paths.lock);
  if (!lock) return null;
  const db = openDatabase(paths.database);
  const stopping = new AbortController();
  const { signal } = stopping;
  const stored = relayState(db, adapters, config, options.models, { folder: paths.transfers, signal });
  const { core, sessions } = stored;
  const { journal, state } = core;
  const fence = (session: Session) => fenceMessage(state, session, command);
  const askPermission = await startPermissions({
    core,
    fence,
    timeoutSeconds: config.permission_timeout_minutes * 60,
    signal,
  });
  const { server, port } = await listenOnLoopback(options.port);
  const url = `http://localhost:${port}`;

  const record = recorder(core, given);
  const watching = { signal, warn, askPermission, recentSpan: config.recent_hours * HOUR };
  const sources = watchSources(adapters, (source) => sinkFor(source, core, db, sessions, record), watching);
  const markRead = (path: string, offset: number) => journal.transact(() => setPosition(db, { path, offset }));
  const handoffs = startHandoffs({
    ...options,
    ...stored,
    sources,
    command,
    terminal: config.terminal,
    markRead,
    signal,
  });
  const notifier = createNotifier({ state, channels, url, signal, warn });
  const jobs = startJobs({
    ...{ db, core, config, profiles, adapters, sources, record, url, signal, warn },
    handoffs: stored.handoffs,
    settle: handoffs.settle,
    worktrees: paths.worktrees,
    announce: notifier.announce,
    askPermission,
  });
  const workflows = startWorkflows({ db, core, jobs, announce: notifier.announce, signal });
  const features = { db, core, config, paths, admissions: jobs.admissions, announce: notifier.announce, signal, warn };
  const costs = startCosts({ ...features, adapters });
  const deck = startDeck({ ...features, costs });
  const actions = startNamedActions(features);
  const tokens = createTokens(db, core);
  const registry = createRegistry(db, core, command);
  const signIn = createSignIn(core, tokens, url);
  const emergency = lockdown({ db, core, tokens, signIn, handoffs: stored.handoffs, queue: jobs.queue, workflows });
  const gateway = createGateway(core, (text) => hash('sha256', text), {
    ...handoffs.executors,
    ...registry.executors,
    ...emergency.executors,
    ...jobs.admissions.executors,
    ...workflows.executors,
    ...actions.executors,
  });
  channels.push(extensionChannel(core, () => registry.list().some(({ kind }) => kind === 'extension')));
  const trigger = triggers(state, handoffs.drafts, notifier, warn);
  const mirror = mirrorDecisions(journal.events, config.audit_log, warn);

  mirror();
  journal.subscribe((events) => {
    if (events.some(isKept)) mirror();
    trigger(events);
  }, signal);

  const work = { handoffs: stored.handoffs, queue: jobs.queue, workflows };
  const upkeep = await startUpkeep({ ...features, ...work, isService: options.isService });

  async function prune(): Promise<void> {
    const cutoff = iso(Date.now() - config.retention_days * DAY);
    await journal.transact(() => sessions.prune(cutoff));
    await journal.transact(() => prunePositions(db, cutoff));
    await journal.transact(() => jobs.table.prune(cutoff));
    // A request takes several turns of the event loop, and without a rest would wait for a batch in each.
    const pruneBatch = () => journal.transact(() => journal.events.prune(cutoff, ROUTINE_EVENTS_KEPT));
    while (!signal.aborted && (await pruneBatch())) await sleep(PRUNING_REST);
  }

  every(2 * SECOND, signal, gateway.expire, warn);
  every(10 * MINUTE, signal, prune, warn);
  sources.ready.then(prune).catch(warn);

  const featureRoutes = [
    ...ingestRoutes(core, record),
    ...sessionRoutes(core, sources, fence),
    ...liveRoutes(core),
    ...viewRoutes({
      core,
      sources,
      gateway,
      handoffs: stored.handoffs,
      approvers: registry.list,
      version: VERSION,
      command,
      workdir: given.workdir,
    }),
    ...handoffs.routes,
    ...approvalRoutes(core, gateway),
    ...approverRoutes({ core, gateway, registry, url, consoleToken: tokens.createForConsole }),
    ...emergency.routes,
    ...jobs.routes,
    ...openAiRoutes(db, core, jobs),
    ...workflows.routes,
    ...costs.routes,
    ...chatRoutes({ ...features, ...{ deck, costs, jobs, workflows, actions }, askToSwitch: emergency.ask }),
    ...deck.routes,
    ...tokenRoutes(core, tokens, jobs, deck),
    ...accessRoutes(tokens, signIn),
    ...upkeep.routes,
    ...consoleRoutes(url),
  ];
  const routes = [
    ...featureRoutes,
    ...mcpRoutes({
      ...{ core, sources, tokens, deck, featureRoutes, url, command, signal },
      served: [...deck.tools, actionTool(core, actions)],
      signInLink: signIn.link,
      workdir: given.workdir,
      settle: handoffs.settle,
    }),
  ];
  const authenticate = (token: string) => tokens.authenticate(token) ?? registry.authenticate(token);
  server.on('request', serveRoutes(routes, { site: siteAt(port, config.allowed_hosts), authenticate }, warn));
  const socket = await listenOnSocket(socketAddress);
  socket.on('request', serveRoutes(routes, { site: null, authenticate }, warn));
  writeFileAtomic.sync(paths.address, JSON.stringify({ url, pid: process.pid, token: tokens.ownerToken }), {
    mode: 0o600,
    fsync: false,
  });

  return {
    url,
    command,
    link: signIn.link,
    sources: sources.statuses,
    stop(): void {
      journal.flush();
      stopping.abort();
      for (const listener of [server, socket]) listener.close().closeAllConnections();
      rmSync(paths.address, { force: true });
      db.close();
      lock.release();
    },
  };
}
