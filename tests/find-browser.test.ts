import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, Machine } from './rig/machine.ts';
import { startWebhookReceiver } from './rig/webhook-receiver.ts';

test('a browser too old for WebMCP is passed over, and a failed download ends in a remedy', async () => {
  await using mirror = await startWebhookReceiver(...Array.from({ length: 10 }, () => ({ status: 404 })));
  await using machine = new Machine();
  const chromium = machine.fake('chromium', "console.log('Chromium 140.0.7339.80')");
  const env = { PUPPETEER_CHROME_DOWNLOAD_BASE_URL: mirror.url };

  const { code, stdout } = await machine.run(['node', join(CHECKOUT, 'scripts/webmcp-smoke.ts'), mirror.url], { env });

  expect(chromium.calls().at(-1)?.args).toEqual(['--version']);
  expect(mirror.deliveries[0]?.path).toMatch(/chrome-.*\.zip$/);
  expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringContaining('set CHROME_PATH') });
});
