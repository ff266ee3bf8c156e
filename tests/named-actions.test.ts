import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../bridge-server/agents/processes.ts';
import { writeConfig } from './rig/jobs.ts';
import { Machine } from './rig/machine.ts';
import { approveAsOwner } from './rig/owner.ts';
import { type Relay, startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

/** No pattern would take it for a secret. */
const CREDENTIAL = 'plain words/with+signs';
const TOOL = 'bridge_request_action';

interface Progress {
  action_id: string;
  status: string;
  ending: string;
  output: string;
}

async function setUp(machine: Machine, script: string, settings: object = {}, mint = `console.log('${CREDENTIAL}')`) {
  const programs = { ship: machine.fake('ship', script), mint: machine.fake('mint', mint) };
  const deploy = { argv: ['ship'], tier: 1, credential: { argv: ['mint'], env: 'KEY' }, ...settings };
  writeConfig(machine, { actions: { deploy } });
  const hook = machine.own(await startWebhookReceiver());
  return { ...programs, hook, relay: await startRelay(machine, ['--no-desktop-notify', '--notify', hook.url]) };
}

const ask = (relay: Relay, input: object = {}) => relay.tool<Progress>(TOOL, { action: 'deploy', ...input });
const outcome = (relay: Relay, action_id: string) => relay.tool<Progress>(TOOL, { action_id, wait_seconds: 30 });

async function approve(machine: Machine, relay: Relay, id: string) {
  const action = await until(async () => (await relay.overview()).actions.find((one) => one.id === id));
  return approveAsOwner(machine, action);
}

async function runOnce(machine: Machine, relay: Relay, input?: object) {
  const { action_id } = await ask(relay, input);
  await approve(machine, relay, action_id);
  return outcome(relay, action_id);
}

test('nothing runs before the approval, and however the credential is printed, it is neither shown nor stored', async () => {
  await using machine = new Machine();
  const leaks = `const key = process.env.KEY;
    process.stdout.write('got ' + key.slice(0, 9));
    console.error('a warning');
    setTimeout(() => console.log(key.slice(9), encodeURIComponent(key), btoa('me:' + key), btoa('you:' + key), 'end'), 50);`;
  const parameters = { note: { type: 'text' } };
  const { relay, ship, mint } = await setUp(machine, leaks, { argv: ['ship', '{note}'], parameters });
  const input = { parameters: { note: '$(touch x); "y"' } };

  const { action_id, status } = await ask(relay, input);
  expect((await ask(relay, input)).action_id).toBe(action_id);
  expect([status, ship.calls(), mint.calls()]).toEqual(['pending', [], []]);
  await approve(machine, relay, action_id);

  const done = await outcome(relay, action_id);
  expect(done.status).toBe('succeeded');
  expect(done.output).toMatch(
    /^got \[REDACTED] \[REDACTED] \S{4}\[REDACTED]\S{4} \S{8}\[REDACTED]\S{4} end\na warning$/,
  );
  expect(ship.calls()).toEqual([{ args: ['$(touch x); "y"'], cwd: machine.home }]);
  expect((await machine.bridgedeck('audit', 'export')).stdout).toContain('got [REDACTED]');
  for (const file of readdirSync(machine.stateDir, { withFileTypes: true }).filter((entry) => entry.isFile())) {
    expect(readFileSync(join(machine.stateDir, file.name)).includes(CREDENTIAL), file.name).toBe(false);
  }

  const other = await relay.createToken(['report']);
  expect((await relay.tool(TOOL, { action_id }, { token: other })).error?.code).toBe('ACTION_NOT_FOUND');
});

test('a credential in JSON fills several variables, and a failure to get one shows none of what was printed', async () => {
  await using machine = new Machine();
  const broken = join(machine.root, 'broken');
  const mint = `console.log('{"Keys":{"Id":"first secret","Key":"second secret"}}');
    if (require('node:fs').existsSync('${broken}')) { console.error('+ echo second secret'); process.exit(3); }`;
  const credential = { argv: ['mint'], env: { ID: 'Keys.Id', KEY: 'Keys.Key' } };
  const script = 'console.log(process.env.ID.length, process.env.KEY); process.exit(7)';
  const { relay, ship, hook } = await setUp(machine, script, { credential }, mint);
  const asked = await machine.json<Progress>('action', 'ask', 'deploy');
  await until(() => hook.deliveries.some(({ body }) => body.includes('asks for an action')));
  await approve(machine, relay, asked.action_id);
  expect(await machine.bridgedeck('action', 'show', asked.action_id, '--wait')).toMatchObject({
    code: 1,
    stdout: `12 [REDACTED]\n${asked.action_id}: ended with code 7.\n`,
  });

  writeFileSync(broken, '');
  const failed = await runOnce(machine, relay);
  expect(failed.ending).toContain('its credential command ended with code 3');
  expect(JSON.stringify(failed)).not.toContain('secret');
  expect(ship.calls()).toHaveLength(1);
});

test('an action that hangs or floods is stopped at its timeout', async () => {
  await using machine = new Machine();
  const flood = "setInterval(() => console.log((process.env.KEY + ' ').repeat(5000)), 5)";
  const { relay } = await setUp(machine, flood, { timeout_minutes: 0.05 });
  const { ending, output } = await runOnce(machine, relay);
  expect(ending).toBe('was stopped after 0.05 minutes');
  expect(output.length).toBeLessThan(8002);
  expect(output.match(/plain wo|signs/)?.[0]).toBeUndefined();
});

test('a crash ends a running action, which never runs again, and an edited config voids what waits', async () => {
  await using machine = new Machine();
  const pidFile = join(machine.root, 'pid');
  const script = `require('node:fs').writeFileSync('${pidFile}', String(process.pid)); setInterval(() => {}, 1000)`;
  const { relay, ship } = await setUp(machine, script);
  const first = await ask(relay);
  await approve(machine, relay, first.action_id);
  const pid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
  const second = await ask(relay);
  expect((await approve(machine, relay, second.action_id)).body.error.code).toBe('ALREADY_RUNNING');

  await relay.stop('SIGKILL');
  await until(() => !isRunning(pid));
  writeConfig(machine, {
    actions: { deploy: { argv: ['ship', '{to}'], parameters: { to: { type: 'text' } }, tier: 1 } },
  });
  const again = await startRelay(machine, ['--no-desktop-notify']);
  expect(await outcome(again, first.action_id)).toMatchObject({
    status: 'failed',
    ending: expect.stringContaining('relay stopped'),
  });
  expect((await approve(machine, again, second.action_id)).body.error.message).toContain('config of "deploy" changed');
  expect(ship.calls()).toHaveLength(1);
});
