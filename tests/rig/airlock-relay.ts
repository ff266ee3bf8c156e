import type { Route } from '../../shared/handoffs/routes.ts';
import type { RouterStandIn } from './airlock-router.ts';
import type { Machine } from './machine.ts';
import { type RelayClient, startRelay } from './relay.ts';
import { until } from './until.ts';
import { startWebhookReceiver } from './webhook-receiver.ts';

/** A relay whose notifications are recorded. */
export async function startNotifyingRelay(machine: Machine, flags: string[] = []) {
  const webhook = machine.own(await startWebhookReceiver());
  const relay = await startRelay(machine, ['--no-desktop-notify', '--notify', webhook.url, ...flags]);
  return { relay, notices: webhook.deliveries };
}

export async function routesOf(relay: RelayClient): Promise<Record<string, Route>> {
  const { routes } = await relay.tool<{ routes: Route[] }>('get_routes');
  return Object.fromEntries(routes.map((route) => [route.id, route]));
}

export async function countEvents(relay: RelayClient, kind: string, session_id?: string): Promise<number> {
  return (await relay.tool<{ total: number }>('get_events', { kinds: [kind], session_id })).total;
}

/** Waits until the relay has read all that the router has recorded. */
export async function caughtUp(relay: RelayClient, router: RouterStandIn, session_id?: string): Promise<void> {
  const kind = `mark_${crypto.randomUUID().slice(0, 8)}`;
  router.record({ kind });
  await until(() => countEvents(relay, kind, session_id), { show: () => relay.sessions() });
}
