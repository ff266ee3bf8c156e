import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { expect } from 'vitest';
import { test } from './console/fixture.ts';
import { Transcript } from './console/transcript.ts';
import { startRelay } from './rig/relay.ts';

const OWN = { model: 'opus', hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say "fertig ✓"' }] }] } };
const PRETTY = `${JSON.stringify(OWN, null, 2)}\n`;

const settingsOf = (machine) => join(machine.claudeDir, 'settings.json');
const textOf = (machine) => readFileSync(settingsOf(machine), 'utf8');

async function connect(machine) {
  await machine.json('connect', 'claude-code');
  return parse(textOf(machine));
}

test.for([
  ['two spaces', PRETTY],
  ['tabs', JSON.stringify(OWN, null, '\t')],
  ['CRLF', PRETTY.replaceAll('\n', '\r\n')],
  ['comments', `/*\n * Mine\n */\n${PRETTY.replace('"opus",', '"opus", // the best')}`],
  ['no hooks of its own', '{\n    "model": "opus"\n}\n'],
])('settings with %s come back byte for byte', async ([, text], { machine }) => {
  writeFileSync(settingsOf(machine), text);
  const { model, hooks } = await connect(machine);
  expect(model).toBe('opus');
  expect(hooks.Stop.slice(0, -1)).toEqual(parse(text).hooks?.Stop ?? []);
  expect(hooks.StopFailure).toHaveLength(1);
  expect(/(?<!\r)\n/.test(textOf(machine))).toBe(!text.includes('\r'));
  expect((await machine.json('connect', 'claude-code')).changed).toBeNull();
  await machine.json('disconnect', 'claude-code');
  expect(textOf(machine)).toBe(text);
});

test.for([
  ['a byte order mark', `\ufeff${PRETTY}`, OWN],
  ['one line', JSON.stringify(OWN), OWN],
  ['a trailing comma', '{ "model": "opus", }', { model: 'opus' }],
  ['nothing', '', {}],
])('settings with %s keep their values', async ([, text, values], { machine }) => {
  writeFileSync(settingsOf(machine), text);
  expect((await connect(machine)).hooks.StopFailure).toHaveLength(1);
  await machine.json('disconnect', 'claude-code');
  expect(parse(textOf(machine))).toEqual(values);
});

test('settings that were put on one line since connecting lose only what is ours', async ({ machine }) => {
  const own = { ...OWN, permissions: { allow: ['Bash(ls)'] } };
  writeFileSync(settingsOf(machine), JSON.stringify(own, null, 2));
  writeFileSync(settingsOf(machine), JSON.stringify(await connect(machine)));
  await machine.json('disconnect', 'claude-code');
  expect(JSON.parse(textOf(machine))).toEqual(own);
});

test('without Codex on the PATH, disconnecting says what is left', async ({ machine }) => {
  mkdirSync(machine.codexDir, { recursive: true });
  writeFileSync(join(machine.codexDir, 'config.toml'), '[mcp_servers.bridgedeck]\ncommand = "node"\n');
  const { code, stderr } = await machine.bridgedeck('disconnect', 'codex');
  expect([code, stderr]).toEqual([1, expect.stringContaining('Delete [mcp_servers.bridgedeck]')]);
});

test('a comment after the last setting outlives our hooks', async ({ machine }) => {
  writeFileSync(settingsOf(machine), '{\n  "model": "opus" // the best\n}\n');
  await connect(machine);
  await machine.json('disconnect', 'claude-code');
  expect(textOf(machine)).toContain('// the best');
});

test.for([
  ['are cut short', '{\n  "model": "opus",\n  "hooks": {', 'line 3'],
  ['have hooks of the wrong shape', '{"hooks": {"Stop": "say done"}}', 'hooks.Stop'],
  ['have two "hooks" blocks', '{\n"hooks": {},\n"hooks": {"Stop": []}}', '"hooks" twice'],
  ['are UTF-16', Buffer.from(`\ufeff${PRETTY}`, 'utf16le'), 'UTF-8'],
  ['are Latin-1', Buffer.from('{"language": "français"}', 'latin1'), 'UTF-8'],
])('settings that %s are refused and left alone', async ([, content, cause], { machine }) => {
  writeFileSync(settingsOf(machine), content);
  const refused = await machine.bridgedeck('connect', 'claude-code');
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(refused.stderr).toContain(settingsOf(machine));
  expect(readFileSync(settingsOf(machine))).toEqual(Buffer.from(content));
});

test('a link into a dotfiles folder stays a link, and the file keeps its mode', async ({ machine }) => {
  const real = join(machine.home, 'dotfiles.json');
  writeFileSync(real, PRETTY, { mode: 0o600 });
  symlinkSync(real, settingsOf(machine));
  await connect(machine);
  expect(lstatSync(settingsOf(machine)).isSymbolicLink()).toBe(true);
  expect(statSync(real).mode & 0o777).toBe(0o600);
  expect(readFileSync(real, 'utf8')).toContain('StopFailure');
});

test('a hook that the person put beside ours survives disconnect', async ({ machine }) => {
  const settings = await connect(machine);
  settings.hooks.Stop[0].hooks.push(...OWN.hooks.Stop[0].hooks);
  writeFileSync(settingsOf(machine), JSON.stringify(settings));
  await machine.json('disconnect', 'claude-code');
  expect(JSON.parse(textOf(machine))).toEqual({ hooks: OWN.hooks });
});

test.for(['curl', 'node'])(
  'the %s hook works from an odd path, and is silent with no relay',
  async (via, { machine }) => {
    machine.env.BRIDGEDECK_HOME = join(machine.home, `it's $(odd) ${'long '.repeat(25)}`);
    await machine.json('connect', 'claude-code');
    if (via === 'node') await machine.run(['rm', join(machine.bin, 'curl')]);
    const { hooks } = await connect(machine);
    expect(hooks.Stop).toHaveLength(1);

    const { id, path } = new Transcript(machine).prompt('Fix the build');
    const input = JSON.stringify({
      hook_event_name: 'Stop',
      session_id: id,
      transcript_path: path,
      model: 'from-hook',
    });
    const fire = () => machine.run(['sh', '-c', hooks.Stop[0].hooks[0].command], { input });
    const silent = { code: 0, stdout: '', stderr: '' };
    expect(await fire()).toMatchObject(silent);
    const relay = await startRelay(machine);
    expect(await fire()).toMatchObject(silent);
    await relay.session({ id, active_model: 'from-hook' });
    await relay.stop('SIGKILL');
    expect(await fire()).toMatchObject(silent);
  },
);
