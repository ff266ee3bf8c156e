import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { blockClaim, test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { writeConfig } from './rig/jobs.ts';
import { BRIDGEDECK } from './rig/machine.ts';
import { outputOf } from './rig/process.ts';
import { approveProposal, detailOf, proposalFor } from './rig/proposals.ts';
import { SIGNED_IN_LINK, startRelay } from './rig/relay.ts';
import { until } from './rig/until.ts';

async function expectOneLineErrors(machine, cases: [command: string, cause: string][]): Promise<void> {
  for (const [command, cause] of cases) {
    const { code, stderr } = await machine.bridgedeck(...command.split(' '));
    expect(code, command).toBe(1);
    expect(stderr, command).toMatch(/^bridgedeck: [^\n]+\n$/);
    expect(stderr, command).toContain(cause);
  }
}

test('with no relay, or a wrong flag, a command fails with one line that names the cause', async ({ machine }) => {
  await expectOneLineErrors(machine, [
    ...['status', 'open', 'tool get_session', 'token list', 'resume', 'reject h-1'].map((name) => [name, 'No relay']),
    ['audit verify', 'no database'],
    ['stats', "unknown command 'stats' (Did you mean status?)"],
    ['status --jsno', '--jsno'],
    ['--port 70000', '--port'],
    ['--source vim', '--source'],
    ['--workdir /no/such/place', '--workdir'],
    ['--notify ntfy.sh/topic', 'https URL'],
    ['connect vim', 'claude-code'],
    ['token create ci', '--scope'],
  ]);
  expect(JSON.parse((await machine.bridgedeck('status', '--json')).stdout).error.code).toBe('NOT_CONNECTED');
});

test('what a running relay refuses is one line too', async ({ machine, relay }) => {
  await relay.createToken(['read'], 'ci');
  await expectOneLineErrors(machine, [
    ['token create ci --scope read', 'already named'],
    ['token create other --scope root', 'scopes.0'],
    ['token revoke nobody', 'nobody'],
    ['tool get_session {oops', 'not JSON'],
    ['tool get_session', 'no session yet'],
    ['reject', 'Nothing is waiting'],
    ['resume', 'No handoff'],
    ['--dry-run', 'already running'],
  ]);
  expect(await machine.bridgedeck('--task', 'Ship it')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`:${relay.port}/app/`),
    stderr: expect.stringContaining('keeps its own flags'),
  });
  await relay.stop('SIGKILL');
  await expectOneLineErrors(machine, [['status', 'No relay']]);
});

test('a piped y approves nothing, but rejecting needs no terminal', async ({ machine, relay }) => {
  const key = await blockClaim(relay, 'api');
  const { id } = await proposalFor(relay, key);
  const piped = await machine.run([...BRIDGEDECK, 'approve', id], { input: 'y\n' });
  expect(piped).toMatchObject({ code: 1, stderr: expect.stringContaining('TTY') });
  expect((await detailOf(relay, key)).handoff?.status).toBe('pending_approval');
  expect(await machine.json('reject')).toEqual({ ok: true, id, status: 'rejected' });
});

test('the commands in the greeting run as printed, in a shell that knows nothing of the relay', async ({ machine }) => {
  machine.fake('claude');
  const relay = await startRelay(machine, ['--home', join(machine.home, "someone's state")]);
  await relay.printed(/ approve\n/);
  const run = async (ending: string) => {
    const command = relay
      .output()
      .split('\n')
      .find((line) => line.endsWith(ending));
    return outputOf(await machine.run(['sh', '-c', command], { cwd: '/' }));
  };
  expect(await run(' status')).toContain(join(machine.claudeDir, 'projects'));
  expect(await run(' open')).toMatch(SIGNED_IN_LINK);
  expect(await run(' connect claude-code')).toContain('Added hooks');
});

test('a second bridgedeck attaches to the first, which leaves no address when it stops', async ({ machine }) => {
  const first = await machine.start([...BRIDGEDECK, '--port', '0', '--json']);
  const { url } = JSON.parse((await first.printed(/.*\n/))[0]);
  expect(outputOf(await machine.bridgedeck())).toContain(`${url}/app/#code=`);
  expect(await first.stop()).toMatchObject({ code: 0, stderr: '' });
  expect(existsSync(join(machine.stateDir, 'relay.json'))).toBe(false);
});

test('status puts the blocked first, and no escape code of an agent reaches the terminal', async ({
  machine,
  relay,
}) => {
  await relay.ingest({ state: { session_id: 'calm', task: 'Tidy\u001b[2J up' } });
  const { id } = await proposalFor(relay, await blockClaim(relay, 'stuck'));
  const shown = outputOf(await machine.bridgedeck('status'));
  expect(shown).toMatch(new RegExp(`blocked +stuck \\(unverified\\).*\nidle +calm[^]*approve ${id}`));
  expect(shown).not.toContain('\u001b');
  expect((await machine.json('tool', 'get_session', '{"session_id":"calm"}')).session.id).toBe('calm');
});

test('status says what else waits, and keeps ended sessions from burying it', async ({ machine, relay }) => {
  const session = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'On it.').overload();
  const { handoff_id } = await approveProposal(machine, relay, session.key);
  await machine.json('ask', 'Which database?');
  for (let count = 0; count < 7; count++) {
    const state = { session_id: `old-${count}`, model: 'big', task: 'Tidy up' };
    await relay.ingest({ state, event: { kind: 'turn_completed' } });
    await relay.ingest({ event: { kind: 'ended' } });
  }
  const shown = outputOf(await machine.bridgedeck('status'));
  expect(shown).toMatch(/^blocked .*overloaded.* · Fix the build$/m);
  expect(shown).toContain('And 2 more that ended');
  expect(shown).toMatch(new RegExp(`resume ${handoff_id}\n.* 1 open .* brief decisions --project app`));
});

test('a paused relay says so wherever a person would wait in vain', async ({ machine, relay: _ }) => {
  await machine.json('revoke-all');
  const commands = [['status'], ['doctor'], ['job', 'run', 'Hello', '--mode', 'channel']];
  for (const { stdout, stderr } of await Promise.all(commands.map((args) => machine.bridgedeck(...args)))) {
    expect(stdout + stderr).toMatch(/is paused.* unpause/);
  }
});

test('the help puts each command under a heading of its own kind', async ({ machine }) => {
  const help = outputOf(await machine.bridgedeck('--help'));
  expect(help).toMatch(/^Sessions and handoffs:\n +status .*^Upkeep:\n +doctor /ms);
  expect(help).not.toMatch(/^Commands:/m);
});

test('a reader that closes the pipe early gets no stack trace', async ({ machine, relay }) => {
  await Promise.all(
    Array.from({ length: 200 }, (_, id) => relay.ingest({ state: { session_id: `s${id}`, task: 'x'.repeat(200) } })),
  );
  const { stdout, stderr } = await machine.run(['sh', '-c', '"$@" status --json | head -n 1', 'sh', ...BRIDGEDECK]);
  expect([stdout, stderr]).toEqual(['{\n', '']);
});

test('token list shows scopes and profiles, and never the token', async ({ machine, relay: _ }) => {
  const { token } = await machine.json('token', 'create', 'ci', '--scope', 'read, submit', '--profile', 'docs');
  expect((await machine.json('token', 'list')).tokens).toMatchObject([
    { name: 'ci', scopes: ['read', 'submit'], profiles: ['docs'] },
  ]);
  expect(outputOf(await machine.bridgedeck('token', 'list'))).not.toContain(token);
});

test('--workdir picks the default session, and --task labels only that one', async ({ machine }) => {
  const here = new Transcript(machine).prompt('Fix the build');
  const elsewhere = new Transcript(machine, '/srv/other').prompt('Write the docs').overload();
  const relay = await startRelay(machine, [
    '--workdir',
    '.',
    '--task',
    'Release',
    '--model',
    'given',
    '--models',
    'extra',
  ]);
  expect((await relay.tool('get_session')).session).toMatchObject({
    id: here.id,
    task: 'Release',
    active_model: 'given',
  });
  expect((await relay.session({ id: elsewhere.id })).task).toBe('Write the docs');
  expect((await relay.tool('get_routes')).routes.map(({ id }) => id)).toContain('extra');
});

test('--source generic reads no transcript', async ({ machine }) => {
  new Transcript(machine).prompt('Fix the build');
  expect(await (await startRelay(machine, ['--source', 'generic'])).sessions()).toEqual([]);
});

test('--open gives the browser a link of its own, so the printed one still works', async ({ machine }) => {
  const browser = machine.fake(process.platform === 'darwin' ? 'open' : 'xdg-open');
  const relay = await startRelay(machine, ['--open']);
  const [opened] = (await until(() => browser.calls()[0])).args;
  for (const link of [opened, relay.link]) {
    expect((await relay.post('/relay/api/sign-in', { code: link.split('#code=')[1] }, { token: null })).status).toBe(
      200,
    );
  }
});

test('--dry-run opens no terminal, and resume runs what its dry run showed', async ({ machine }) => {
  const terminal = machine.fake('my-terminal');
  const claude = machine.fake('claude');
  mkdirSync(machine.stateDir);
  writeFileSync(join(machine.stateDir, 'config.json'), '{"terminal": ["my-terminal"]}');
  const { id, key } = new Transcript(machine).prompt('Fix the build').answer('claude-opus-5-6', 'On it.').overload();
  const relay = await startRelay(machine, ['--dry-run']);
  const { handoff } = await relay.tool('execute_handoff', await approveProposal(machine, relay, key));
  const { resume_token } = (await detailOf(relay, key)).handoff;
  const { body } = await relay.post(`/relay/api/handoffs/${handoff.id}/resume`, { resume_token });
  expect([body.terminal, terminal.calls()]).toEqual([null, []]);

  const { argv, cwd, session_id } = await machine.json('resume', '--dry-run');
  expect([argv.slice(0, 3), cwd, session_id]).toEqual([['claude', '--resume', id], machine.project, id]);
  outputOf(await machine.run(['sh', '-c', body.command]));
  expect(claude.calls().at(-1)).toEqual({ args: argv.slice(1), cwd });
  expect((await machine.bridgedeck('resume', handoff.id)).code).toBe(1);
});

test('doctor only warns of what is missing, and fails on a config that cannot work', async ({ machine }) => {
  const statusOf = async (name) => (await machine.json('doctor')).checks.find((check) => check.name === name).status;
  expect([await statusOf('Relay'), await statusOf('Claude Code')]).toEqual(['warning', 'warning']);
  await startRelay(machine);
  expect([await statusOf('Relay'), await statusOf('Audit log')]).toEqual(['ok', 'ok']);
  writeFileSync(join(machine.stateDir, 'config.json'), '{"retention": 5}');
  await expectOneLineErrors(machine, [['doctor', '"retention"']]);
  writeConfig(machine, { profiles: { a: { worker: 'codex', fallbacks: ['typo'] } } });
  await expectOneLineErrors(machine, [['doctor', 'typo']]);
});

test('doctor finds an MCP server whose Node is gone, and names the command that mends it', async ({ machine }) => {
  machine.fake('claude');
  await machine.json('connect', 'claude-code');
  const settings = join(machine.claudeDir, '.claude.json');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace(process.execPath, '/old/node'));
  expect(outputOf(await machine.bridgedeck('doctor'))).toMatch(/^warning .*\/old\/node.* connect claude-code$/m);
});
