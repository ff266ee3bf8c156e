import { OFFERS } from '../../../fixtures/demo/agents.ts';
import { executeHandoff, recheckRoute } from '../../../shared/handoffs/execute.ts';
import { type Case, forkKey, requireCase } from '../../../shared/handoffs/handoff.ts';
import { markLaunched, spendResume } from '../../../shared/handoffs/resume.ts';
import type { Core } from '../../../shared/host/core.ts';
import type { HandoffIndex, Launcher } from '../../../shared/host/ports.ts';
import type { Recorder } from '../../../shared/host/recorder.ts';
import type { Observation } from '../../../shared/sessions/observe.ts';
import { factsOf } from './seed.ts';

/** Spends both nonces by the real rules, and starts no process. */
export function simulatedLauncher({ state, decide, change, apply }: Core, command: string): Launcher {
  const launcher: Launcher = {
    async execute(actor, id, nonce) {
      await decide(actor, (call) => executeHandoff(state, id, nonce, call));
    },

    async resume(actor, id, nonce) {
      await change(actor, (call) => {
        apply(spendResume(requireCase(state, id), nonce, call));
        const subject = requireCase(state, id);
        recheckRoute(state, subject, call.now);
        return markLaunched(subject, forkKey(subject.handoff) ?? '', null, { ...call, actor: 'simulated terminal' });
      });
      return { terminal: 'the simulated terminal', command: `${command} resume ${id}`, notice: null };
    },

    async carryThrough(actor, id, nonce) {
      await launcher.execute(actor, id, nonce);
      const { stage, plan } = requireCase(state, id).handoff;
      if (stage === 'scheduled') return 'It continues at the reset.';
      await launcher.resume(actor, id, plan?.resume_nonce ?? '');
      return 'Resuming.';
    },
  };
  return launcher;
}

function answerTo({ session, handoff }: Case, at: string): Observation {
  const offer = OFFERS.find(({ id }) => id === handoff.target);
  const context_tokens = handoff.continuation.transfer?.summary.tokens ?? session.context_tokens;
  return {
    at,
    facts: { ...(offer && factsOf(offer)), workdir: session.workdir, native: session.native, context_tokens },
    signal: { is: 'answer', final: true },
    event: { kind: 'turn_completed', summary: `Simulated answer. ${handoff.target} would carry on from here.` },
  };
}

/** Gives the step in which each launched agent answers. The real rules then verify its handoff. */
export function simulatedAnswers({ state, change }: Core, handoffs: HandoffIndex, record: Recorder) {
  const launched = () => handoffs.inFlight().find(({ stage }) => stage === 'launched');
  return async (): Promise<void> => {
    if (!launched()) return;
    await change('simulated agent', ({ now }) => {
      const handoff = launched();
      if (!handoff?.plan) return undefined;
      const identity = { id: handoff.plan.fork_id, source: handoff.target_source, realm: 'local' };
      return record(identity, { observations: [answerTo(requireCase(state, handoff.id), now)] }, now);
    });
  };
}
