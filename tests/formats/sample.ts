import { strict as assert } from 'node:assert';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser } from '../../scripts/lib/browser.ts';
import { EXTENSION_ORIGIN } from '../../shared/extension.ts';
import { NAMED_ACTION } from '../../shared/named-actions/request.ts';
import { HOUR, iso } from '../../shared/time.ts';
import { actionOfKind, enrol } from '../console/authenticator.ts';
import { shows } from '../console/page.ts';
import { inOrder, startAnthropicMock } from '../rig/anthropic/mock.ts';
import { say } from '../rig/anthropic/replies.ts';
import { installClaudeCode } from '../rig/claude-code.ts';
import { installCodex } from '../rig/codex.ts';
import { jobReaches, runJob, writeConfig } from '../rig/jobs.ts';
import { CHECKOUT, type Machine } from '../rig/machine.ts';
import { startOpenAiMock } from '../rig/openai/mock.ts';
import { approveAsOwner, postAsOwner } from '../rig/owner.ts';
import { outputOf } from '../rig/process.ts';
import { approveProposal, countDecisions } from '../rig/proposals.ts';
import { type Answer, type Relay, startRelay } from '../rig/relay.ts';
import { until } from '../rig/until.ts';
import { answerStep, consoleToken, hostStep, RUNS, runReaches, TEMPLATES } from '../rig/workflows.ts';

const bill = (name: string) => join(CHECKOUT, 'fixtures/bills', `${name}.csv`);

async function accepted<T>(request: Promise<Pick<Answer<T>, 'status' | 'body'>>): Promise<T> {
  const { status, body } = await request;
  assert(status < 300, JSON.stringify(body));
  return body;
}

async function call<T>(relay: Relay, tool: string, input: object) {
  const answer = await relay.tool<T>(tool, input);
  assert(answer.ok, JSON.stringify(answer));
  return answer;
}

async function addAccess(machine: Machine, relay: Relay): Promise<void> {
  await relay.createToken(['read'], 'ci');
  const public_key = generateKeyPairSync('ed25519').publicKey.export({ format: 'jwk' }).x;
  const asExtension = { token: null, headers: { Origin: EXTENSION_ORIGIN } };
  await accepted(relay.post('/relay/api/pairings', { name: 'Chrome', public_key }, asExtension));
  await accepted(approveAsOwner(machine, await actionOfKind(relay, 'enrol')));
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto((await machine.json<{ url: string }>('open', '--print')).url);
  await shows(page, 'Live', '.top-bar');
  await enrol(page, machine, relay);
}

async function addHandoff(machine: Machine, relay: Relay): Promise<void> {
  await relay.ingest({
    state: { session_id: 'blocked', cwd: '/srv/shop', model: 'big', models: ['big', 'small'] },
    event: { session_id: 'blocked', kind: 'failure', failure: 'overloaded', summary: '529 from upstream' },
  });
  await call(relay, 'execute_handoff', await approveProposal(machine, relay, 'claim:blocked'));
  await accepted(relay.post('/relay/api/grants', { agent: 'codex', after_minutes: 10, until: iso(Date.now() + HOUR) }));
  await accepted(approveAsOwner(machine, await actionOfKind(relay, 'grant')));
}

async function addJobs(machine: Machine, relay: Relay): Promise<void> {
  await jobReaches(relay, await runJob(machine, 'Fix the build'), 'succeeded');
  const completion = { model: 'bridge/default', messages: [{ role: 'user', content: 'Name a colour' }] };
  await accepted(relay.post('/v1/chat/completions', completion));
  await accepted(relay.post(TEMPLATES, { id: 'release', steps: [hostStep('notes')] }));
  const once = { headers: { 'Idempotency-Key': 'release-1' } };
  const { id } = await accepted(relay.post<{ id: string }>(RUNS, { templateId: 'release' }, once));
  await answerStep(relay, id, 'notes');
  await runReaches(relay, id, 'succeeded');
}

async function addDeck(machine: Machine, relay: Relay, session_id: string): Promise<void> {
  writeFileSync(join(machine.project, 'api.ts'), '');
  outputOf(await machine.run(['git', 'init']));
  await accepted(postAsOwner(machine, '/relay/api/deck/projects', { name: 'shop', directory: machine.project }));
  const report = <T>(tool: string, input: object) => call<T>(relay, tool, { project: 'shop', ...input });
  await report('bridge_task', { title: 'Add search', priority: 'P1', labels: ['area:ai'] });
  await report('bridge_task', { title: 'Try a dark theme', status: 'idea' });
  await report('bridge_component', { name: 'Payments', status: 'external' });
  await report('bridge_component', { name: 'API', paths: ['api.ts'], uses: ['Payments'] });
  await report('bridge_component', { name: 'Checkout', steps: [{ from: 'API', to: 'Payments' }] });
  await report('bridge_measure', {});
  await report('bridge_report', { summary: 'Indexed the catalogue', labels: ['area:ai'], session_id });
  await report('bridge_ask', { question: 'Which index?', options: ['trigram', 'vector'] });
  await accepted(postAsOwner(machine, '/relay/api/deck/chat', { text: 'tasks p1', project: 'shop' }));
  await call(relay, 'bridge_request_action', { action: 'greet' });
  await accepted(approveAsOwner(machine, await actionOfKind(relay, NAMED_ACTION)));
  await until(() => countDecisions(relay, 'deck_action_finished'));
}

async function addCosts(machine: Machine, relay: Relay): Promise<void> {
  for (const name of ['focus', 'anthropic', 'revenue']) await machine.json('costs', 'import', bill(name));
  const offered = { name: 'openai.csv', text: readFileSync(bill('openai'), 'utf8') };
  await accepted(relay.post('/relay/api/costs/import', offered, { token: await consoleToken(relay) }));
  await accepted(relay.get('/relay/api/costs'));
}

/** Uses each feature once, so that the state directory holds each kind of record as the product writes it. */
export async function fillState(machine: Machine): Promise<void> {
  const claude = installClaudeCode(machine, machine.own(await startAnthropicMock(inOrder(say('Done.')))));
  const codex = installCodex(machine, machine.own(await startOpenAiMock()));
  writeConfig(machine, {
    actions: { greet: { argv: ['sh', '-c', 'echo hello'], tier: 1 } },
    costs: { caps: [{ name: 'tokens', limit_usd: 0.000001, counts: 'cost_usd' }] },
  });
  const relay = await startRelay(machine, ['--no-desktop-notify']);
  const [{ session_id }] = await Promise.all([claude.print('Add search'), codex.exec('Review it')]);
  await relay.session({ id: session_id });
  await relay.session({ source: 'codex' });
  await addAccess(machine, relay);
  await addHandoff(machine, relay);
  await addJobs(machine, relay);
  await addDeck(machine, relay, session_id);
  await addCosts(machine, relay);
  await relay.stop();
}
