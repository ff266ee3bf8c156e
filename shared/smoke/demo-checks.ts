import * as z from 'zod';
import { expectSame, expectSuccess, words } from './contract.ts';
import type { Check, DemoDriver } from './driver.ts';
import { handoffSchema, refuses, type Stage, toolChecks } from './tool-checks.ts';

/** The demo's rate-limit fixture. */
const STAGE: Stage = {
  session_id: 'demo-rate-limit',
  blocked_reason: 'rate_limit',
  active: 'claude-opus-5-6',
  spare: 'claude-sonnet-5-6',
  metered: 'claude-fable-5-1',
  tiny: 'claude-haiku-4-5',
};

export const DEMO_SESSION_KEY = `claude-code:${STAGE.session_id}`;

/** The whole loop, which only the demo allows: it approves, edits, executes and resumes. */
export function demoChecks(driver: DemoDriver): Check[] {
  const { checks, call, execute, handoffId } = toolChecks(driver, STAGE);
  const decided = () => call('get_handoff', { handoff_id: handoffId(), wait_seconds: 10 });
  let token = 'not-yet-approved';

  async function approve(revision: number): Promise<void> {
    const [answer] = await Promise.all([decided(), driver.approve(handoffId(), revision)]);
    const { handoff, approval_token } = expectSuccess(answer, { handoff: handoffSchema, approval_token: words });
    expectSame('handoff', [handoff.status, handoff.revision], ['approved', revision]);
    token = approval_token;
  }

  async function executeAs(repeat: boolean): Promise<void> {
    const shape = { handoff: handoffSchema, resume_command: words, already_executed: z.boolean() };
    const { handoff, already_executed } = expectSuccess(await execute(handoffId(), token), shape);
    expectSame('status and already_executed', [handoff.status, already_executed], ['executed', repeat]);
  }

  return [
    ...checks,
    ['an approval gives the waiting agent its token', () => approve(1)],
    refuses('the token from before an edit', 'STALE_APPROVAL', async () => {
      await driver.editNote('Smoke test');
      return execute(handoffId(), token);
    }),
    ['the edited handoff is approved', () => approve(2)],
    ['execute_handoff succeeds', () => executeAs(false)],
    ['repeating it runs nothing again', () => executeAs(true)],
    [
      'the resumed handoff is verified',
      async () => {
        await driver.resume();
        expectSame('status', expectSuccess(await decided(), { handoff: handoffSchema }).handoff.status, 'verified');
      },
    ],
  ];
}
