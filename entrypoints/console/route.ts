import { signal } from '@preact/signals';
import { VIEWS, type View } from './shell/views.ts';

/** `id` names what is open within a view, such as a job. */
export type Route = { view: View; id: string | null } | { view: 'session'; key: string };

const isView = (name: string): name is View => name in VIEWS;

function routeOf(hash: string): Route {
  const [path, query] = hash.split('?');
  const { key, id = null } = Object.fromEntries(new URLSearchParams(query));
  if (path === '#/session' && key) return { view: 'session', key };
  const views = Object.keys(VIEWS).filter(isView);
  return { view: views.find((view) => VIEWS[view].href === path) ?? 'sessions', id };
}

export const route = signal(routeOf(location.hash));

// This comes within the click. `hashchange` waits behind one more frame of the old view.
addEventListener('popstate', () => {
  route.value = routeOf(location.hash);
  scrollTo(0, 0);
});

export function go(href: string): void {
  location.hash = href;
}

/** A move to make once the relay has answered. It does not pull back someone who has gone elsewhere by then. */
export function onwardTo(href: string): () => void {
  const from = location.hash;
  return () => {
    if (location.hash === from) go(href);
  };
}
