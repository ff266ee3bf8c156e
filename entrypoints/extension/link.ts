import { signal } from '@preact/signals';
import { type DBSchema, openDB } from 'idb';
import { createConnection } from '../../shared/client/connection.ts';
import { sendMessage } from './messages.ts';

export type Stage = { is: 'asked'; code: string; command: string } | { is: 'paired' } | { is: 'ended'; reason: string };

/** The pairing with a relay. It is in the extension's own IndexedDB, which no content script can open. */
export interface Link {
  port: number;
  /** The relay's id for this approver. */
  id: string;
  token: string;
  /** It can sign, but cannot be exported. */
  key: CryptoKey;
  stage: Stage;
}

interface Stores extends DBSchema {
  link: { key: 'current'; value: Link };
  /** By approver id, the id and time of each recent event that was shown as a notification. */
  told: { key: string; value: string[] };
}

export const openStore = () =>
  openDB<Stores>('bridgedeck', 1, {
    upgrade(store) {
      store.createObjectStore('link');
      store.createObjectStore('told');
    },
  });

/** Undefined until it has been read, and null if there is none. */
export const link = signal<Link | null>();

export async function loadLink(): Promise<void> {
  link.value = (await (await openStore()).get('link', 'current')) ?? null;
}

/** Also tells the worker and the extension's other open pages. */
export async function saveLink(next: Link | null): Promise<void> {
  const store = await openStore();
  await (next ? store.put('link', next, 'current') : store.delete('link', 'current'));
  link.value = next;
  // It rejects when nobody is listening.
  await sendMessage('linkChanged').catch(() => {});
}

export const originAt = (port: number) => `http://localhost:${port}`;

export function relayAt(port: number, token: string | null = null, onRefused = () => {}) {
  return createConnection({ origin: originAt(port), token: () => token, onRefused });
}

export type Relay = ReturnType<typeof relayAt>;

/** The link is kept when its token is refused, as another relay may only have taken the port. */
export function relayOf(paired: Link): Relay {
  const reason = `The relay on port ${paired.port} does not know this browser. It was revoked, or that is another relay.`;
  return relayAt(paired.port, paired.token, () => {
    if (link.peek() === paired) saveLink({ ...paired, stage: { is: 'ended', reason } });
  });
}
