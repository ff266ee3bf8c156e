import type { Channel } from './notifier.ts';

/** A bad webhook URL is refused now, not at the first block. Senders that are not in use are never loaded. */
export async function openChannels(webhooks: string[], desktop: boolean): Promise<Channel[]> {
  const channels: Channel[] = [];
  if (desktop) channels.push(async (notice, signal) => (await import('./desktop.ts')).showOnDesktop(notice, signal));
  if (!webhooks.length) return channels;
  const { parseWebhook, sendWebhook } = await import('./webhook.ts');
  const hooks = [...new Set(webhooks)].map((text) => parseWebhook(text));
  return [
    ...channels,
    ...hooks.map(
      (hook): Channel =>
        (notice, signal) =>
          sendWebhook(hook, notice, signal),
    ),
  ];
}
