import type { IncomingHttpHeaders } from 'node:http';
import { type Loopback, serve } from './loopback.ts';

export interface Delivery {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface WebhookReceiver extends Loopback {
  deliveries: Delivery[];
}

type Answer = { status: number; headers?: Record<string, string> } | 'hang up';

/** Records what it is sent. It gives `answers` in turn, and 200 from then on. */
export async function startWebhookReceiver(...answers: Answer[]): Promise<WebhookReceiver> {
  const deliveries: Delivery[] = [];
  const server = await serve((request, body, response) => {
    const answer = answers[deliveries.length] ?? { status: 200 };
    deliveries.push({ path: request.url ?? '', headers: request.headers, body });
    if (answer === 'hang up') response.destroy();
    else response.writeHead(answer.status, answer.headers).end();
  });
  return { ...server, deliveries };
}
