import { existsSync } from 'node:fs';
import type { ResumeResult } from '../../shared/api.ts';
import { executeHandoff, recheckRoute } from '../../shared/handoffs/execute.ts';
import { type Case, requireCase, statusOf } from '../../shared/handoffs/handoff.ts';
import { markLaunched, requirePlan, spendResume } from '../../shared/handoffs/resume.ts';
import { Refusal } from '../../shared/refusal.ts';
import { sessionKey, sessionName } from '../../shared/sessions/session.ts';
import type { Call } from '../../shared/state.ts';
import { clockTime } from '../../shared/time.ts';
import type { Start } from '../agents/adapter.ts';
import type { Sources } from '../sessions/sources.ts';
import type { Paths } from '../setup/paths.ts';
import { findProgram, selfArgv } from '../setup/self.ts';
import { type Core, callBy } from '../store/core.ts';

type Planned = Start & { notice: string | null; unsafe: boolean };

export interface LaunchOptions {
  paths: Paths;
  command: string;
  /** Never open a terminal. */
  dryRun: boolean;
  terminal: string[] | undefined;
  /** Settles once what executed handoffs need is in place. */
  settle(): Promise<void>;
  startOf(subject: Pick<Case, 'session' | 'handoff'>): Planned | undefined;
}

/** What `bridgedeck resume` runs. `program` is `argv[0]` as found on the relay's PATH. */
export type Launch = Omit<Planned, 'unsafe'> & { program: string | null };

export type Launcher = ReturnType<typeof createLauncher>;

/**
 * A terminal that we open only ever runs `bridgedeck resume ID`, which asks for the real command. So no text from
 * a session passes through a shell, and `launched` means that a process really started.
 */
export function createLauncher(core: Core, sources: Sources, options: LaunchOptions) {
  const { state } = core;

  /** Whether the old process lives decides between a fork and the same file, so it is looked up now. */
  async function lookAgain(id: string): Promise<void> {
    await sources.routesReady();
    await sources.refresh(requireCase(state, id).session);
    await options.settle();
  }

  function planned(subject: Case, call: Call): Planned {
    requirePlan(subject, call);
    const start = options.startOf(subject);
    if (start) return start;
    const message = `The relay does not launch ${subject.session.source} agents.`;
    throw new Refusal('NOT_LAUNCHABLE', message, 'The agent learns of the handoff in the answer to its next report.');
  }

  function checked(subject: Case, call: Call): Planned {
    const start = planned(subject, call);
    recheckRoute(state, subject, call.now);
    if (start.unsafe) {
      const hint = `${start.notice} Then run: ${options.command} resume ${subject.handoff.id}`;
      throw new Refusal('OLD_SESSION_RUNNING', 'The old session is still open.', hint);
    }
    if (!existsSync(start.cwd)) {
      throw new Refusal(
        'DIRECTORY_MISSING',
        `The session's directory ${start.cwd} is gone.`,
        'Restore it, then resume.',
      );
    }
    return start;
  }

  async function execute(actor: string, id: string, nonce: string): Promise<void> {
    await lookAgain(id);
    await core.decide(actor, (call) => executeHandoff(state, id, nonce, call));
    await options.settle();
  }

  async function resume(actor: string, id: string, nonce: string): Promise<ResumeResult> {
    await lookAgain(id);
    const { cwd, notice } = await core.decide(actor, (call) => {
      const subject = requireCase(state, id);
      const changes = spendResume(subject, nonce, call);
      return { value: checked(subject, call), changes };
    });
    const { openTerminal } = await import('./terminal.ts');
    const title = sessionName(requireCase(state, id).session);
    const window = { argv: [...selfArgv(options.paths), 'resume', id], cwd, title, template: options.terminal };
    const terminal = options.dryRun ? null : await openTerminal(window);
    return { terminal, command: `${options.command} resume ${id}`, notice };
  }

  return {
    execute,
    resume,

    /** The rest of "approve and resume". */
    async carryThrough(actor: string, id: string, nonce: string): Promise<string> {
      await execute(actor, id, nonce);
      const { stage, starts_at, outcome, plan, continuation, target } = requireCase(state, id).handoff;
      if (stage === 'failed') return `But it failed: ${outcome}`;
      if (starts_at)
        return `It continues at the reset, ${clockTime(starts_at)}. To cancel: ${options.command} reject ${id}`;
      if (continuation.kind === 'requeue') return 'Its job continues in the queue.';
      if (continuation.kind === 'pin') return `The open session is now on ${target}.`;
      if (!plan?.resume_nonce) return 'The agent learns of it in the answer to its next report.';
      const { terminal, command, notice } = await resume(actor, id, plan.resume_nonce);
      return [terminal ? `Resuming in ${terminal}.` : `To resume, run: ${command}`, notice].filter(Boolean).join('\n');
    },

    /** For `bridgedeck resume`, which is the person's own. It needs no nonce, but only one call gets through. */
    async launch(id: string, pid: number, dryRun: boolean): Promise<Launch> {
      const found = requireCase(state, id);
      if (!dryRun && statusOf(found, callBy('terminal').now) === 'approved') {
        await execute('terminal', id, found.action.nonce ?? '');
      }
      await lookAgain(id);
      const { unsafe: _, ...start } = dryRun
        ? planned(requireCase(state, id), callBy('terminal'))
        : await core.decide('terminal', (call) => {
            const subject = requireCase(state, id);
            const value = checked(subject, call);
            const key = sessionKey({ id: value.session_id, source: subject.handoff.target_source, realm: 'local' });
            return { value, changes: markLaunched(subject, key, pid, call) };
          });
      return { ...start, program: findProgram(start.argv[0] ?? '') };
    },
  };
}
