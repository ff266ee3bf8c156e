import { signal } from '@preact/signals';
import { ACCESS_HREF, ACTIVITY_HREF, LIMITS_HREF, REPLAY_HREF } from '../../shared/ui/console-links.ts';

export type Route =
  { view: 'sessions' | 'limits' | 'access' | 'activity' | 'replay' } | { view: 'session'; key: string };

function routeOf(hash: string): Route {
  const [path, query] = hash.split('?');
  const key = new URLSearchParams(query).get('key');
  if (path === '#/session' && key) return { view: 'session', key };
  if (path === LIMITS_HREF) return { view: 'limits' };
  if (path === ACCESS_HREF) return { view: 'access' };
  if (path === ACTIVITY_HREF) return { view: 'activity' };
  return { view: path === REPLAY_HREF ? 'replay' : 'sessions' };
}

export const route = signal(routeOf(location.hash));

addEventListener('hashchange', () => {
  route.value = routeOf(location.hash);
  scrollTo(0, 0);
});

export function go(href: string): void {
  location.hash = href;
}
