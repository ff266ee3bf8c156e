import type { Page } from 'puppeteer';
import { press, shows, visit } from '../../tests/console/page.ts';
import type { Machine } from '../../tests/rig/machine.ts';
import type { Relay } from '../../tests/rig/relay.ts';
import { answerStep, approveNext, claimStep, hostStep, RUNS, TEMPLATES } from '../../tests/rig/workflows.ts';
import type { Capture } from './capture.ts';

const TEMPLATE = {
  id: 'fix-and-review',
  description: 'Fix a bug, have it reviewed, then commit.',
  inputs: ['bug', 'branch'],
  steps: [
    hostStep('fix', 'Fix this on {{input.branch}}: {{input.bug}}'),
    hostStep('review', 'Review the change. Its author says: {{steps.fix}}'),
    hostStep('summary', 'Summarise: {{steps.fix}}', { needs: ['fix'] }),
    hostStep('commit', 'Address this review, then commit: {{steps.review}}', { approval: true }),
  ],
};

/** Walks through workflows and application tokens. It leaves no approval open. */
export async function captureWorkflows(page: Page, machine: Machine, relay: Relay, capture: Capture): Promise<void> {
  await visit(page, '#/workflows');
  await shows(page, 'No templates yet');
  await capture(page, 'workflows-empty');

  await relay.post(TEMPLATES, TEMPLATE);
  const request = { templateId: TEMPLATE.id, inputs: { bug: 'Login loops', branch: 'main' } };
  const start = async () => (await relay.post<{ id: string }>(RUNS, request)).body.id;
  const [failed, asking] = [await start(), await start()];
  await (await claimStep(relay, failed, 'fix')).report('complete', { error: 'The branch has uncommitted changes.' });
  for (const step of ['fix', 'review', 'summary']) await answerStep(relay, asking, step, 'The redirect needs a test.');
  await shows(page, 'Agent receives');
  await capture(page, 'workflows');
  await press(page, 'Edit template');
  await shows(page, 'Step 4');
  await capture(page, 'template-editor');
  await press(page, 'Cancel');
  await relay.post(`${RUNS}/${asking}/cancel`);

  await visit(page, '#/diagnostics');
  await page.locator('[role="tab"]::-p-text(Application access)').click();
  await page.locator('.app-tokens input').fill('my-editor');
  await capture(page, 'tokens');
  await press(page, 'Create token');
  await approveNext(machine, relay, 'request');
  await shows(page, 'Copy it now');
  await capture(page, 'token-created');
}
