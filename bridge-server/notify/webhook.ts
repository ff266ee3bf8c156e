import { unescape as percentDecode } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { Refusal } from '../../shared/refusal.ts';
import { MINUTE, SECOND } from '../../shared/time.ts';
import type { Notice } from './notice.ts';
import { FORMATS, type Format, type Payload, payloadFor } from './webhook-formats.ts';

/** The URL's path is a secret, so messages name only its host. */
export interface Webhook {
  url: URL;
  format: Format;
}

const ATTEMPT_TIMEOUT = 10 * SECOND;
const LONGEST_WAIT = 5 * MINUTE;

export function parseWebhook(text: string): Webhook {
  const named = FORMATS.find((format) => text.startsWith(`${format}+`));
  const url = URL.parse(named ? text.slice(named.length + 1) : text);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw new Refusal(
      'INVALID_INPUT',
      'A webhook must be an http or https URL.',
      `Use one like https://ntfy.sh/your-topic. To choose the format, put one of ${FORMATS.join('+, ')}+ before it.`,
    );
  }
  return { url, format: named ?? formatOf(url) };
}

function formatOf({ hostname, pathname }: URL): Format {
  if (/^ntfy\./.test(hostname)) return 'ntfy';
  // Discord takes Slack's shape at a webhook's /slack address.
  if (pathname.startsWith('/api/webhooks/') && pathname.endsWith('/slack')) return 'slack';
  if (/(^|\.)discord(app)?\.com$/.test(hostname) || pathname.startsWith('/api/webhooks/')) return 'discord';
  if (hostname === 'hooks.slack.com' || pathname.startsWith('/services/')) return 'slack';
  return 'json';
}

class DeliveryError extends Error {
  /** The least wait before another attempt, or null if none can succeed. */
  readonly retryIn: number | null;

  constructor(message: string, retryIn: number | null) {
    super(message);
    this.retryIn = retryIn;
  }
}

export async function sendWebhook(hook: Webhook, notice: Notice, signal: AbortSignal): Promise<void> {
  const payload = payloadFor(hook.format, notice);
  await pRetry(() => post(hook.url, payload, signal), {
    signal,
    retries: 5,
    minTimeout: SECOND / 2,
    factor: 3,
    async shouldRetry({ error, retryDelay }) {
      if (!(error instanceof DeliveryError) || error.retryIn === null || error.retryIn > LONGEST_WAIT) return false;
      await sleep(Math.max(0, error.retryIn - retryDelay), undefined, { signal });
      return true;
    },
  });
}

async function post(url: URL, { headers, body }: Payload, signal: AbortSignal): Promise<void> {
  const response = await fetch(url.origin + url.pathname + url.search, {
    method: 'POST',
    headers: { ...headers, ...basicAuth(url) },
    body,
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(ATTEMPT_TIMEOUT)]),
  }).catch((error: unknown) => {
    throw new DeliveryError(`${url.host} could not be reached (${causeOf(error)}).`, 0);
  });
  await response.body?.cancel();
  if (response.ok) return;

  const { status } = response;
  if (status === 408 || status === 429 || status >= 500) {
    throw new DeliveryError(`${url.host} answered ${status}.`, retryAfter(response.headers.get('Retry-After') ?? ''));
  }
  const remedy = status < 400 ? 'Redirects are not followed: give the final URL.' : 'Check the webhook URL.';
  throw new DeliveryError(`${url.host} answered ${status}. ${remedy}`, null);
}

function basicAuth({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { Authorization: `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}` };
}

/** The header holds either seconds or a date. */
function retryAfter(header: string): number {
  return (/^[\d.]+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now()) || 0;
}

/** A code only: an error's message may quote the URL. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return 'unknown error';
  if (error.name === 'TimeoutError') return 'timed out';
  return error.cause instanceof Error && 'code' in error.cause ? String(error.cause.code) : 'network error';
}
