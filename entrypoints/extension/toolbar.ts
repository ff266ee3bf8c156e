import { browser } from 'wxt/browser';
import type { Overview } from '../../shared/api.ts';
import { inboxOf } from '../../shared/sessions/inbox.ts';

const AMBER = '#f5b02e';
const GREY = '#d4d3ce';

function paint(text: string, color: string, title: string): void {
  browser.action.setBadgeText({ text });
  browser.action.setBadgeBackgroundColor({ color });
  browser.action.setTitle({ title: `Bridgedeck: ${title}` });
}

export function showCount(overview: Overview): void {
  const { count } = inboxOf(overview);
  if (count) paint(String(count), AMBER, `${count} waiting for you`);
  else paint('', AMBER, 'nothing needs you');
}

/** An empty badge would say that all is well. */
export const showLost = () => paint('?', GREY, 'the relay does not answer');
export const showUnpaired = () => paint('off', GREY, 'not paired');
