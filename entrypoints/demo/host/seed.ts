import { SCENARIOS } from '../../../fixtures/demo/index.ts';
import type { Scenario } from '../../../fixtures/demo/scenario.ts';
import { draftHandoff } from '../../../shared/handoffs/draft.ts';
import type { Offer } from '../../../shared/handoffs/routes.ts';
import type { Core } from '../../../shared/host/core.ts';
import type { Recorder } from '../../../shared/host/recorder.ts';
import type { Observation } from '../../../shared/sessions/observe.ts';
import type { Facts } from '../../../shared/sessions/session.ts';
import type { Call } from '../../../shared/state.ts';
import { after, SECOND } from '../../../shared/time.ts';

const BETWEEN_STEPS = 40 * SECOND;

export function factsOf({ id, provider, account }: Offer): Partial<Facts> {
  return { active_model: id, active_provider: provider, account };
}

function observationsOf(scenario: Scenario, now: string): Observation[] {
  const { id, model, workdir, task, context_tokens, work, failure, quiet_for } = scenario;
  const steps: Omit<Observation, 'at'>[] = [
    {
      facts: { ...factsOf(model), workdir, task, context_tokens, native: { scenario: id } },
      usage: scenario.usage?.map(({ resets_in, ...window }) => ({ ...window, resets_at: after(now, resets_in) })),
      signal: { is: 'prompt' },
      event: { kind: 'prompt', summary: task },
    },
  ];
  for (const { name, subject } of work) {
    steps.push({
      signal: { is: 'answer', final: false },
      event: { kind: 'tool_call', summary: `${name}: ${subject}` },
    });
  }
  if (failure) {
    const { resets_in, ...cause } = failure;
    steps.push({
      signal: { is: 'failure', ...cause, resets_at: resets_in ? after(now, resets_in) : null },
      event: { kind: 'failure', summary: cause.message, data: { failure: cause.reason } },
    });
  }
  const start = after(now, -quiet_for - (steps.length - 1) * BETWEEN_STEPS);
  return steps.map((step, index) => ({ ...step, at: after(start, index * BETWEEN_STEPS) }));
}

/** Reports the fixtures as an adapter would, then lets the relay's rules propose. Only inside a transaction. */
export function seed({ state, apply }: Core, record: Recorder, call: Call): void {
  for (const scenario of SCENARIOS) {
    const identity = { id: scenario.id, source: scenario.model.source, realm: 'local' };
    apply(record(identity, { observations: observationsOf(scenario, call.now) }, call.now));
  }
  for (const session of state.sessions()) apply(draftHandoff(state, session, false, call));
}
