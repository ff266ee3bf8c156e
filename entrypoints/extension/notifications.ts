import { browser } from 'wxt/browser';
import type { Overview } from '../../shared/api.ts';
import { type JournalEvent, NOTICE } from '../../shared/events.ts';
import { needsAttention } from '../../shared/sessions/attention.ts';
import { visible } from '../../shared/text.ts';
import { MINUTE } from '../../shared/time.ts';
import { type Link, openStore, type Relay } from './link.ts';

/** What a worker missed while it was down is still told, unless it is older than this. */
const STILL_NEWS = 2 * MINUTE;
const EVENTS_LOOKED_BACK = 100;

/** The relay decides what deserves a notification. Each of its notices is shown once, across the worker's deaths too. */
export async function tell({ id: approver }: Link, { id, at, category, kind, summary, data }: JournalEvent) {
  if (category !== 'relay' || kind !== NOTICE || Date.parse(at) < Date.now() - STILL_NEWS) return;
  const { store, done } = (await openStore()).transaction('told', 'readwrite');
  // An id alone would not do, as restoring a backup sets the ids back.
  const [told, notice] = [(await store.get(approver)) ?? [], `${id} ${at}`];
  if (told.includes(notice)) return;
  await Promise.all([store.put([notice, ...told].slice(0, EVENTS_LOOKED_BACK), approver), done]);
  await browser.notifications.create(`${id} ${data?.needs_you ?? ''}`, {
    type: 'basic',
    iconUrl: '/icon/128.png',
    title: visible(summary),
    message: visible(String(data?.body ?? '')),
  });
}

export async function tellMissed(paired: Link, relay: Relay): Promise<void> {
  for (const event of await relay.journal({ category: 'relay', limit: EVENTS_LOOKED_BACK })) await tell(paired, event);
}

/** Takes back the notifications of sessions that no longer need the person. */
export async function clearSettled({ sessions, last_event_id }: Overview): Promise<void> {
  const stopped = new Set(sessions.filter(needsAttention).map(({ key }) => key));
  for (const id of Object.keys(await browser.notifications.getAll())) {
    const [, event, key] = /^(\d+) (.+)$/s.exec(id) ?? [];
    if (key && Number(event) <= last_event_id && !stopped.has(key)) browser.notifications.clear(id);
  }
}
