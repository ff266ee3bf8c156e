import { describe, expect, test } from 'vitest';
import { Refusal } from '../../shared/refusal.ts';
import { startWebhookReceiver } from '../../tests/rig/webhook-receiver.ts';
import type { Notice } from './notice.ts';
import { parseWebhook, sendWebhook } from './webhook.ts';

const notice: Notice = {
  kind: 'blocked',
  title: 'app is blocked',
  body: 'Overloaded',
  link: 'http://localhost:4783/app/',
  session: null,
};

const send = (url: string, signal = new AbortController().signal) => sendWebhook(parseWebhook(url), notice, signal);

describe('parseWebhook', () => {
  test.each([
    ['https://ntfy.sh/topic', 'ntfy'],
    ['https://ntfy.example.com/topic', 'ntfy'],
    ['ntfy+https://push.example.com/topic', 'ntfy'],
    ['https://hooks.slack.com/services/T/B/x', 'slack'],
    ['http://127.0.0.1:8000/services/T/B/x', 'slack'],
    ['https://discord.com/api/v10/webhooks/1/x', 'discord'],
    ['http://127.0.0.1:8000/api/webhooks/1/x', 'discord'],
    ['https://discord.com/api/webhooks/1/x/slack', 'slack'],
    ['json+https://example.com/services/hook', 'json'],
    ['https://notdiscord.com/hook', 'json'],
  ])('%s is %s', (text, format) => {
    expect(parseWebhook(text).format).toBe(format);
  });

  test.each(['', 'ntfy.sh/secret', 'file:///secret', 'teams+https://example.com/secret'])('refuses "%s"', (text) => {
    expect(() => parseWebhook(text)).toThrow(Refusal);
    expect(() => parseWebhook(text)).not.toThrow(/secret/);
  });
});

describe('sendWebhook', () => {
  test('a password in the URL becomes a Basic header', async () => {
    await using receiver = await startWebhookReceiver();
    await send(`http://me:p%40ss@127.0.0.1:${receiver.port}/hook?key=1`);
    expect(receiver.deliveries).toMatchObject([
      { path: '/hook?key=1', headers: { authorization: `Basic ${btoa('me:p@ss')}` }, body: JSON.stringify(notice) },
    ]);
  });

  test('a dropped connection and a rate limit do not lose the notice', async () => {
    await using receiver = await startWebhookReceiver('hang up', { status: 429, headers: { 'Retry-After': '1' } });
    await send(receiver.url);
    expect(receiver.deliveries).toHaveLength(3);
  });

  test.each(['3600', new Date(Date.now() + 3_600_000).toUTCString()])(
    'a server that asks for an hour of quiet is left alone (%#)',
    async (wait) => {
      await using receiver = await startWebhookReceiver({ status: 503, headers: { 'Retry-After': wait } });
      await expect(send(receiver.url)).rejects.toThrow('answered 503');
      expect(receiver.deliveries).toHaveLength(1);
    },
  );

  test('a refusal is not retried, and its message keeps the path secret', async () => {
    await using receiver = await startWebhookReceiver({ status: 404 });
    await expect(send(`${receiver.url}/services/secret`)).rejects.toMatchObject({
      message: `127.0.0.1:${receiver.port} answered 404. Check the webhook URL.`,
    });
    expect(receiver.deliveries).toHaveLength(1);
  });

  test('a redirect cannot send the notice elsewhere', async () => {
    await using elsewhere = await startWebhookReceiver();
    await using receiver = await startWebhookReceiver({ status: 307, headers: { Location: elsewhere.url } });
    await expect(send(receiver.url)).rejects.toThrow('Redirects are not followed');
    expect(elsewhere.deliveries).toEqual([]);
  });

  test('waiting to retry does not hold up a shutdown', async () => {
    await using receiver = await startWebhookReceiver({ status: 429, headers: { 'Retry-After': '240' } });
    const shutdown = new AbortController();
    const sending = send(receiver.url, shutdown.signal);
    await expect.poll(() => receiver.deliveries).toHaveLength(1);
    shutdown.abort();
    await expect(sending).rejects.toMatchObject({ name: 'AbortError' });
  });
});
