import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { BRIDGEDECK, Machine } from './rig/machine.ts';
import { outputOf } from './rig/process.ts';
import { startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

const unitFile = (machine: Machine) => join(machine.home, '.config/systemd/user/bridgedeck.service');

/** Runs the unit's command line with the unit's environment, and nothing of the shell's. */
function startUnit(machine: Machine) {
  const unit = readFileSync(unitFile(machine), 'utf8').replaceAll('%%', '%');
  const values = (key: string) =>
    [...unit.matchAll(new RegExp(`^${key}=(.*)`, 'gm'))].flatMap(([, text]) => split(text));
  const argv = values('ExecStart').map((word) => word.replaceAll('$$', '$'));
  return machine.start(['env', '-i', `HOME=${machine.home}`, ...values('Environment'), ...argv], { cwd: machine.home });
}

test.concurrent("the service has the shell's PATH, folders and flags but no secret, and doctor sees from inside it", async () => {
  await using machine = new Machine();
  await using receiver = await startWebhookReceiver();
  const systemctl = machine.fake('systemctl');
  const verbs = () => systemctl.calls().map(({ args }) => args[1]);
  const claude = machine.fake('claude');
  const odd = join(machine.home, `R&D 50% $HOME "it's"`);
  mkdirSync(odd);
  Object.assign(machine.env, {
    BRIDGEDECK_HOME: join(odd, 'state'),
    CLAUDE_CONFIG_DIR: join(odd, 'claude'),
    ANTHROPIC_API_KEY: 'made-up-key',
  });

  const flags = ['--port', '0', '--source', 'claude-code', '--notify', `${receiver.url}/secret-topic`];
  const installing = machine.json('service', 'install', ...flags);
  await until(() => verbs().includes('start'));
  const service = await startUnit(machine);
  const installed = await installing;
  expect(installed).toMatchObject({ running: true, problem: null, directory: machine.project });
  expect(installed.notes[0]).toContain('ANTHROPIC_API_KEY');
  const settings = join(machine.home, '.local/state/bridgedeck/service.json');
  expect(statSync(settings).mode & 0o777).toBe(0o600);
  expect(readFileSync(settings, 'utf8')).not.toContain('made-up-key');
  expect(readFileSync(unitFile(machine), 'utf8') + JSON.stringify(installed)).not.toMatch(/made-up-key|secret-topic/);

  const state = { session_id: 'one', cwd: '/srv/one', model: 'big', models: ['big', 'small'] };
  const event = { session_id: 'one', kind: 'failure', failure: 'overloaded' };
  const headers = { 'Content-Type': 'application/json' };
  await fetch(`${installed.url}/relay/api/ingest`, { method: 'POST', headers, body: JSON.stringify({ state, event }) });
  await until(() => receiver.deliveries.length);

  const env = { PATH: odd, CLAUDE_CONFIG_DIR: machine.claudeDir };
  const report = outputOf(await machine.run([...BRIDGEDECK, 'doctor'], { env }));
  expect(report).toContain(`For Claude Code, the relay has ${claude.path} and this shell none`);
  expect(report).toContain(`the relay has ${odd}/claude/projects and this shell ${machine.claudeDir}/projects`);
  expect(report).toContain("without this shell's ANTHROPIC_API_KEY");
  expect(report).not.toContain('Codex');

  expect(await machine.json('service', 'stop')).toEqual({ stopped: true });
  expect(await service.finished).toMatchObject({ code: 0, stdout: `Running on ${installed.url}\n` });
  expect(await machine.json('service', 'status')).toMatchObject({ installed: true, running: false });

  // A failure here would make the manager start it again and again.
  const byHand = await startRelay(machine, ['--no-desktop-notify']);
  const second = await (await startUnit(machine)).finished;
  expect(second).toMatchObject({ code: 0, stdout: expect.stringContaining('Another relay') });
  expect(second.stdout).not.toContain('#code=');

  expect((await machine.json('service', 'install')).flags).toEqual(installed.flags);
  expect((await machine.json('service', 'install', '--dry-run')).flags.notify).toBeUndefined();

  expect(await machine.json('service', 'uninstall')).toEqual({ removed: true });
  expect(verbs().slice(-2)).toEqual(['disable', 'daemon-reload']);
  expect([unitFile(machine), settings].filter(existsSync)).toEqual([]);
  expect((await byHand.get('/healthz', { token: null })).status).toBe(200);
});

test.concurrent('what would fail at login is refused at the install', async () => {
  await using machine = new Machine();
  for (const [flags, cause] of [
    [['--notify', 'no-url'], 'https URL'],
    [['--open'], '--open'],
    [[], 'systemctl is not on PATH'],
  ]) {
    const refused = await machine.bridgedeck('service', 'install', ...flags);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(existsSync(unitFile(machine))).toBe(false);
  }
});

test.concurrent('uninstall stops the relay that the service runs, whichever state directory this shell has', async () => {
  await using machine = new Machine();
  machine.fake('systemctl');
  const installing = machine.json('service', 'install', '--port', '0', '--home', join(machine.home, 'other'));
  await until(() => existsSync(unitFile(machine)));
  const service = await startUnit(machine);
  await installing;
  await machine.json('service', 'uninstall');
  expect((await service.finished).code).toBe(0);
});

test.concurrent('an install whose relay never answers fails, and names the log', async () => {
  await using machine = new Machine();
  machine.fake('systemctl');
  const installed = await machine.bridgedeck('service', 'install');
  expect(installed).toMatchObject({ code: 1, stderr: expect.stringContaining('journalctl') });
});
