import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { endLeftoverTree, stampOf } from '../bridge-server/agents/process-tree.ts';
import { isSameProcess } from '../bridge-server/agents/processes.ts';
import { CHECKOUT, Machine } from './rig/machine.ts';
import { until } from './rig/until.ts';
import { claudeCodeOn, VENDORS, write } from './workers/vendors.ts';

const isAlive = (pid: number) => isSameProcess(pid, undefined);

/** A command whose child is in a session of its own and ignores SIGTERM. `pid` waits for that child. */
function stubbornChild(machine: Machine) {
  const file = join(machine.root, 'child.pid');
  const script = join(machine.root, 'parent.cjs');
  const child = `trap '' TERM; echo $$ > ${file}; exec sleep 60`;
  write(script, `require('node:child_process').spawn('sh', ['-c', ${JSON.stringify(child)}], { detached: true });`);
  return { script, pid: () => until(() => Number(readFileSync(file, 'utf8'))) };
}

describe.each(VENDORS)('$command', ({ command, on }) => {
  test('a stray key does not outrank the plan', async () => {
    await using machine = new Machine();
    const { api, worker } = await on(machine);
    for (const name of ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'OPENAI_API_KEY', 'CODEX_API_KEY']) {
      machine.env[name] = 'sk-stray-made-up';
    }
    const readiness = await worker.readiness(false);
    expect(readiness).toMatchObject({ signed_in: true, billing: 'flat' });
    await worker.run('Go');
    await worker.complete();
    expect(api.requests.map(({ model }) => model)).toEqual([readiness.default_model, readiness.default_model]);
    expect(JSON.stringify(api.requests.map(({ headers }) => headers))).not.toContain('stray');
  });

  test('signed out or missing, it is refused with the remedy and calls no model', async () => {
    await using machine = new Machine();
    const { api, worker, signOut } = await on(machine);
    signOut();
    const { signed_in, login_command } = await worker.readiness(false);
    expect(signed_in).toBe(false);
    const signedOut = { code: 'SIGNED_OUT', hint: `Run: ${login_command}` };
    await expect(worker.run('Go')).rejects.toMatchObject(signedOut);
    await expect(worker.complete()).rejects.toMatchObject(signedOut);
    expect(api.requests).toEqual([]);

    rmSync(join(machine.bin, command));
    expect(await worker.readiness(false, true)).toMatchObject({ program: null, signed_in: false });
    await expect(worker.run('Go')).rejects.toMatchObject({ code: 'CLI_MISSING', hint: expect.stringContaining('npm') });
  });

  test('dying, printing junk, flooding and hanging each end the run with their cause', async () => {
    await using machine = new Machine();
    const { worker } = await on(machine);
    const forever = (text: string) => `const go = () => process.stdout.write(${text}.repeat(9999), go); go();`;
    const faults = [
      ['console.error("Out of cheese"); process.exit(3)', 'CLI_FAILED', /code 3.*Out of cheese/],
      ['console.log("<html>{")', 'CLI_FAILED', /<html>/],
      [forever('"junk\\n"'), 'OUTPUT_LIMIT', /1000 bytes/],
      [forever('(JSON.stringify({ type: "new".repeat(99) }) + "\\n")'), 'OUTPUT_LIMIT', /1000 bytes/],
      [forever('"no newline"'), 'OUTPUT_LIMIT', /1000 bytes/],
    ] as const;
    for (const [script, code, cause] of faults) {
      machine.fake(command, script);
      const refusal = { code, message: expect.stringMatching(cause) };
      await expect(worker.run('Go', { outputLimit: 1000 })).rejects.toMatchObject(refusal);
    }
    await expect(worker.complete({}, { outputLimit: 1000 })).rejects.toHaveProperty('code');

    const hanging = machine.fake(command, 'setInterval(() => {}, 1000)');
    await expect(worker.run('SECRET', { signal: AbortSignal.timeout(300) })).rejects.toHaveProperty(
      'name',
      'TimeoutError',
    );
    expect(JSON.stringify(hanging.calls())).not.toContain('SECRET');
    expect(worker.pids.filter(isAlive)).toEqual([]);
  });

  test("aborting ends a tool's child that made its own session", async () => {
    await using machine = new Machine();
    const { worker, reply, shell } = await on(machine);
    const child = stubbornChild(machine);
    reply(shell(`${process.execPath} ${child.script}`));
    const stop = new AbortController();
    const running = worker.run('Go', { signal: stop.signal, mayUse: async () => true });
    const pid = await child.pid();
    stop.abort('canceled');
    await expect(running).rejects.toBe('canceled');
    expect([pid, ...worker.pids].filter(isAlive)).toEqual([]);
  });

  test('it does not work on after the relay is killed', async () => {
    await using machine = new Machine();
    const { api } = await on(machine);
    api.respond = () => new Promise(() => {});
    const folder = command === 'claude' ? 'claude-code' : 'codex';
    const file = join(machine.root, 'cli.pid');
    const script = `
      const [create] = Object.values(await import('${CHECKOUT}/bridge-server/agents/${folder}/worker/index.ts'));
      const { signal } = new AbortController();
      await create({ home: process.env.BRIDGEDECK_HOME, env: process.env, signal }).run({
        cwd: '.', level: 'ask', prompt: 'Go', images: [], resume: null, outputLimit: 1e6, signal, onSession() {},
        onStart: (pid) => fs.writeFileSync('${file}', JSON.stringify([process.pid, pid])),
      });`;
    await machine.start(['node', '--input-type=module', '-e', `import fs from 'node:fs';${script}`]);
    await until(() => api.requests.length);
    const [relay, cli] = JSON.parse(readFileSync(file, 'utf8'));
    process.kill(relay, 'SIGKILL');
    await expect.poll(() => isAlive(cli)).toBe(false);
  });
});

test('Claude Code bills a key when the profile prefers it, or when there is no plan', async () => {
  await using machine = new Machine();
  const { api, worker, signOut } = await claudeCodeOn(machine);
  machine.env.ANTHROPIC_API_KEY = 'sk-ant-chosen-made-up';
  const metered = { signed_in: true, billing: 'metered', account: 'key' };
  expect(await worker.readiness(true)).toMatchObject(metered);
  await worker.complete({}, { preferKey: true });
  await worker.complete();
  signOut();
  expect(await worker.readiness(false, true)).toMatchObject(metered);
  await worker.run('Go');
  const key = machine.env.ANTHROPIC_API_KEY;
  expect(api.requests.map(({ headers }) => headers['x-api-key'])).toEqual([key, undefined, key]);
});

test('a leftover tree is ended only while its pid is still the same process', async () => {
  await using machine = new Machine();
  const child = stubbornChild(machine);
  const file = join(machine.root, 'leader.pid');
  await machine.start(['sh', '-c', `echo $$ > ${file}; exec node ${child.script}`]);
  const tree = [await child.pid(), Number(readFileSync(file, 'utf8'))];
  expect(await endLeftoverTree(tree[1], stampOf(process.pid))).toBe(false);
  expect(tree.filter(isAlive)).toEqual(tree);
  expect(await endLeftoverTree(tree[1], stampOf(tree[1]))).toBe(true);
  expect(tree.filter(isAlive)).toEqual([]);
});
