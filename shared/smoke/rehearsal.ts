import type { SmokeDriver } from './driver.ts';
import { toolChecks } from './tool-checks.ts';

/** A session of the smoke test's own. Its provider is its own too, so that its failure cools no real route. */
export function rehearsal(driver: SmokeDriver, session_id: string) {
  const named = (route: string) => `${session_id}-${route}`;
  const [active, spare, metered, tiny] = [named('active'), named('spare'), named('metered'), named('tiny')];
  const state = {
    session_id,
    rehearsal: true,
    task: 'Smoke test',
    provider: session_id,
    billing: 'flat',
    model: active,
    context_tokens: 5000,
    models: [active, spare, { id: metered, billing: 'metered' }, { id: tiny, context_window: 1000 }],
  };

  return {
    async begin() {
      await driver.report({ state });
      await driver.report({ event: { session_id, kind: 'failure', failure: 'overloaded', summary: 'Smoke test' } });
    },
    checks: toolChecks(driver, { session_id, blocked_reason: 'overloaded', active, spare, metered, tiny }).checks,
    end: () => driver.report({ event: { session_id, kind: 'SessionEnd' } }),
  };
}
