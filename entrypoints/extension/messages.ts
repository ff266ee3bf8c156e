import { defineExtensionMessaging } from '@webext-core/messaging';
import type { Browser } from 'wxt/browser';
import type { Overview } from '../../shared/api.ts';
import { EXTENSION_ORIGIN } from '../../shared/extension.ts';

/** No message signs anything, and none carries the token. */
interface Protocol {
  linkChanged(): void;
  /** What the worker last read, or null while it is not connected. */
  overview(): Overview | null;
  openConsole(href: string): void;
  /** From the worker to a tab's content script. */
  togglePalette(): boolean;
  hidePalette(): void;
}

export const { sendMessage, onMessage } = defineExtensionMessaging<Protocol>();

interface Sent {
  sender: Browser.runtime.MessageSender;
}

/** A content script's messages reach the same listeners as the popup's, but with its page's origin. */
export function fromOwnPages<Message extends Sent, Answer>(handle: (message: Message) => Answer) {
  return (message: Message): Answer => {
    // The worker's messages have an address but no origin.
    const { origin, url } = message.sender;
    if ((origin ?? new URL(url ?? 'about:blank').origin) === EXTENSION_ORIGIN) return handle(message);
    throw new Error("Only the extension's own pages may ask this.");
  };
}
