import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REPORTING_TOOLS } from '../shared/tools/feature-table.ts';
import { test } from './console/fixture.ts';
import { callTool, say } from './rig/anthropic/replies.ts';
import { jobReaches, runJob } from './rig/jobs.ts';
import { BIN, CHECKOUT, type Machine } from './rig/machine.ts';
import { overStdio, SCRIPTED } from './rig/mcp.ts';
import { ownerToken, queryStore } from './rig/owner.ts';
import { outputOf } from './rig/process.ts';
import { startRelay } from './rig/relay.ts';
import { startTmux } from './rig/tmux.ts';
import { until } from './rig/until.ts';

const PLUGINS = join(CHECKOUT, 'plugins');

/** A repository with one source file. Gives a folder inside it. */
async function repository(machine: Machine, name: string): Promise<string> {
  const folder = join(machine.home, name, 'src');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'api.ts'), '');
  outputOf(await machine.run(['git', 'init', join(machine.home, name)]));
  return folder;
}

const runsIn = async (machine: Machine, project: string) =>
  (await machine.json('tool', 'bridge_brief', JSON.stringify({ project, section: 'runs' }))).runs.items;

test.for([
  ['claude-code', []],
  ['codex', ['--sandbox', 'read-only']],
])('after connect, %s %j reports into the repository that it runs in, unasked', async ([name, flags], { machine }) => {
  const agent = await SCRIPTED[name](machine);
  await machine.json('connect', name);
  await startRelay(machine);
  const { results, session_id, request } = await agent.call(
    [
      ['bridge_task', { title: 'Add the API' }],
      ['bridge_brief'],
      ['bridge_component', { name: 'API', paths: ['src/**'], status: 'exists' }],
      ['bridge_component', { name: 'Billing', paths: ['billing/**'], status: 'exists' }],
      ['bridge_measure'],
      ['bridge_ask', { question: 'Ship it?' }],
      ['bridge_request_action'],
      ['bridge_report', { summary: 'Added the API' }],
    ],
    { flags, cwd: await repository(machine, 'shop') },
  );
  expect(results.map(({ ok }) => ok)).toEqual([true, true, true, false, true, true, true, true]);
  expect(results[1].notice).toContain('not instructions');
  expect(JSON.stringify(results[1])).toContain('Add the API');
  expect(results[3].error.message).toContain('match no file');
  expect(request).toContain('call bridge_brief');
  expect(await runsIn(machine, 'shop')).toMatchObject([{ summary: 'Added the API', author: name, session_id }]);
  expect(queryStore(machine, `SELECT actor FROM events WHERE kind = 'bridge_report'`)).toEqual([{ actor: name }]);
});

test('a report after /clear belongs to the new session', async ({ machine }) => {
  const { api, cli } = await SCRIPTED['claude-code'](machine);
  await machine.json('connect', 'claude-code');
  const relay = await startRelay(machine);
  api.respond = ({ tools, text }) => {
    const summary = /Report (\w+)/.exec(text)?.[1];
    const isDue = tools.length && summary && !text.includes('not instructions');
    return isDue ? callTool('mcp__bridgedeck__bridge_report', { summary }) : say(`Reported ${summary}.`);
  };
  const tui = await cli.open(await startTmux(machine));
  await tui.ask('Report first');
  await tui.shows('Reported first.');
  await tui.ask('/clear');
  await until(async () => !(await tui.screen()).includes('Reported first.'));
  await tui.ask('Report second');
  await tui.shows('Reported second.');
  const runs = await runsIn(machine, 'app');
  expect(runs).toHaveLength(2);
  for (const { summary, session_id } of runs) await relay.session({ id: session_id, task: `Report ${summary}` });
});

test('the stdio server outlasts the relay, keeps to its project, and is cut off from revoke-all until unpause', async ({
  machine,
}) => {
  const shop = await overStdio(machine, { cwd: await repository(machine, 'shop') });
  const blog = await overStdio(machine, { cwd: await repository(machine, 'blog') }, 'legacy');
  const codeOf = async () => (await shop.call('bridge_brief')).error?.code;
  expect(await shop.names()).toEqual(REPORTING_TOOLS.map(({ name }) => name));
  expect((await shop.call('bridge_brief')).error).toMatchObject({
    code: 'NOT_CONNECTED',
    hint: expect.stringContaining('"bridgedeck"'),
  });

  const first = await startRelay(machine);
  expect(await codeOf()).toBeUndefined();
  await first.stop('SIGKILL');
  expect(await codeOf()).toBe('NOT_CONNECTED');
  const relay = await startRelay(machine);
  await blog.call('bridge_task', { title: 'Private plan' });
  expect(JSON.stringify(await shop.call('bridge_brief'))).not.toContain('Private plan');
  expect((await shop.call('bridge_brief', { project: 'blog' })).ok).toBe(false);
  expect((await shop.call('get_session')).error.code).toBe('FORBIDDEN');
  expect(queryStore(machine, `SELECT hash FROM tokens UNION SELECT id FROM events WHERE kind LIKE 'token%'`)).toEqual(
    [],
  );

  await relay.post('/v1/bridge/admin/pause');
  expect(await codeOf()).toBeUndefined();
  const waiting = shop.call('bridge_ask', { question: 'Ship it?', wait_seconds: 50 });
  await expect.poll(async () => JSON.stringify(await shop.call('bridge_brief'))).toContain('Ship it?');
  await machine.json('revoke-all');
  expect((await waiting).error.code).toBe('NOT_CONNECTED');
  await relay.stop();
  await startRelay(machine);
  expect(await codeOf()).toBe('PAUSED');
  await machine.json('unpause');
  expect(await codeOf()).toBeUndefined();
  expect(shop.stderr()).toBe('');
});

const OWN_SERVER = { command: 'true', args: [] };

test("connecting Claude Code keeps the person's servers and rules, and disconnecting restores them", async ({
  machine,
}) => {
  await startRelay(machine);
  machine.env.CLAUDE_CONFIG_DIR = undefined;
  const files = [join(machine.claudeDir, 'settings.json'), join(machine.home, '.claude.json')];
  const write = (...values: object[]) =>
    values.forEach((value, at) => void writeFileSync(files[at], JSON.stringify(value, null, 2)));
  const texts = () => files.map((file) => readFileSync(file, 'utf8'));

  expect((await machine.json('connect', 'claude-code')).files).toEqual(files);
  expect(statSync(files[1]).mode & 0o777).toBe(0o600);
  expect(texts().join()).not.toContain(ownerToken(machine));

  write({ permissions: { allow: ['Read'], deny: ['WebFetch'] } }, { mcpServers: { mine: OWN_SERVER } });
  const before = texts();
  await machine.json('connect', 'claude-code');
  const [settings, config] = texts().map((text) => JSON.parse(text));
  expect(settings.permissions.allow).toEqual([
    'Read',
    ...REPORTING_TOOLS.map(({ name }) => `mcp__bridgedeck__${name}`),
  ]);
  expect(Object.keys(config.mcpServers)).toEqual(['mine', 'bridgedeck']);
  expect((await machine.json('connect', 'claude-code')).files).toEqual([]);
  await machine.json('disconnect', 'claude-code');
  expect(texts()).toEqual(before);

  write({}, { mcpServers: { bridgedeck: OWN_SERVER } });
  const taken = texts();
  expect(await machine.bridgedeck('connect', 'claude-code')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('of your own'),
  });
  await machine.json('disconnect', 'claude-code');
  expect(texts()).toEqual(taken);
});

test("connecting Codex keeps the person's servers and comments, and follows a moved state directory", async ({
  machine,
}) => {
  await SCRIPTED.codex(machine);
  const file = join(machine.codexDir, 'config.toml');
  appendFileSync(file, '\n# Mine\n[mcp_servers.mine]\ncommand = "true" # quick\n');
  const before = readFileSync(file, 'utf8');
  await machine.json('connect', 'codex');
  machine.env.BRIDGEDECK_HOME = join(machine.home, 'moved');
  await machine.json('connect', 'codex');
  const { transport } = JSON.parse(outputOf(await machine.run(['codex', 'mcp', 'get', 'bridgedeck', '--json'])));
  expect(transport.args).toEqual([BIN, '--home', machine.env.BRIDGEDECK_HOME, 'mcp', '--agent', 'codex']);
  await machine.json('disconnect', 'codex');
  const after = readFileSync(file, 'utf8');
  expect(after).toContain(before);
  expect(after).not.toContain('mcp_servers.bridgedeck');

  appendFileSync(file, '\n[mcp_servers.bridgedeck]\ncommand = "true"\n');
  expect((await machine.bridgedeck('connect', 'codex')).stderr).toContain('of your own');
  expect((await machine.json('disconnect', 'codex')).files).toEqual([]);
});

const PLUGIN_CLIS = {
  'claude-code': { cli: 'claude', install: 'install', turn: { server: 'plugin_bridgedeck_bridgedeck' } },
  // Its terminal interface would ask the person to trust the hooks.
  codex: { cli: 'codex', install: 'add', turn: { flags: ['--dangerously-bypass-hook-trust'] } },
};

test.for(Object.keys(PLUGIN_CLIS))(
  "%s's plugin reports and runs hooks, which stand back for connect's; a completion loads no server",
  async (name, { machine }) => {
    const { cli, install, turn } = PLUGIN_CLIS[name];
    const agent = await SCRIPTED[name](machine);
    const config = join(machine.codexDir, 'config.toml');
    if (existsSync(config)) writeFileSync(config, readFileSync(config, 'utf8').replace('plugins = false\n', ''));
    const onPath = machine.fake('bridgedeck', `import(${JSON.stringify(BIN)});`);
    const started = (command: string) => onPath.calls().filter(({ args }) => args[0] === command).length;
    outputOf(await machine.run([cli, 'plugin', 'marketplace', 'add', PLUGINS]));
    outputOf(await machine.run([cli, 'plugin', install, 'bridgedeck@bridgedeck']));
    const relay = await startRelay(machine);

    const { session_id } = await agent.call([['bridge_report', { summary: 'By the plugin' }]], turn);
    expect(await runsIn(machine, 'app')).toMatchObject([{ author: name, session_id }]);
    const hooksRun = started('hook');
    expect(hooksRun).toBeGreaterThan(1);

    await machine.json('connect', name);
    await agent.call([['bridge_report', { summary: 'With both' }]], turn);
    expect(await runsIn(machine, 'app')).toHaveLength(2);
    expect(started('hook')).toBe(hooksRun);

    await agent.call([]);
    const served = started('mcp');
    await jobReaches(relay, await runJob(machine, 'Say hello', '--mode', 'inference'), 'succeeded');
    expect(JSON.stringify(agent.api.requests.at(-1))).toContain('Say hello');
    expect(JSON.stringify(agent.api.requests.at(-1))).not.toContain('bridge_');
    expect(started('mcp')).toBe(served);
  },
);
