import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostDemo } from './demo/site.ts';
import { BRIDGEDECK, CHECKOUT, Machine } from './rig/machine.ts';
import { run } from './rig/process.ts';

test('the smoke test passes the whole scenario under a nested base path', async () => {
  await using site = await hostDemo();
  const env = { ...process.env, FORCE_COLOR: undefined };
  const { code, stdout } = await run([process.execPath, join(CHECKOUT, 'scripts/webmcp-smoke.ts'), site.url], { env });

  expect(stdout).not.toContain('FAIL');
  expect(stdout).toMatch(
    /a metered route is refused.*executing early is refused.*before an edit is refused.*succeeds/s,
  );
  expect(code).toBe(0);
});

test('--demo serves the build, offers no relay route, and writes nothing', async () => {
  await using machine = new Machine();
  const opener = machine.fake(process.platform === 'darwin' ? 'open' : 'xdg-open');
  const before = readdirSync(machine.home, { recursive: true });
  const argv = [...BRIDGEDECK, '--demo', '--port', '0', '--json', '--open'];
  const server = await machine.start(argv);
  const { url } = JSON.parse((await server.printed(/^.*\n/))[0]);

  expect(await (await fetch(url)).text()).toBe(readFileSync(join(CHECKOUT, 'dist/demo/index.html'), 'utf8'));
  expect((await fetch(`${url}relay/api/tools`)).status).toBe(404);
  await expect.poll(opener.calls).toMatchObject([{ args: [url] }]);
  expect(await machine.bridgedeck('--demo', '--port', new URL(url).port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is in use'),
  });
  await server.stop();
  expect(readdirSync(machine.home, { recursive: true })).toEqual(before);
});

test("--demo refuses a relay's flag rather than ignore it", async () => {
  await using machine = new Machine();
  expect(await machine.bridgedeck('--demo', '--source', 'codex')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('takes only --port'),
  });
});

test("none of the demo is in the live console's bundle", () => {
  const holdsDemo = (build: string) =>
    globSync(join(CHECKOUT, 'dist', build, 'assets/*.{js,css}')).some((path) =>
      /bridgedeck-demo|demo-rate-limit|demo-dock/.test(readFileSync(path, 'utf8')),
    );
  expect([holdsDemo('demo'), holdsDemo('console')]).toEqual([true, false]);
});
