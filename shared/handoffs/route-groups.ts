import type { SessionView } from '../sessions/view.ts';
import type { Route } from './routes.ts';

/** The session's own agent comes first. Within an agent, the relay's order of preference stays. */
export function routesByAgent(session: SessionView, routes: Route[]): [source: string, routes: Route[]][] {
  const rank = (source: string) => Number(source !== session.source);
  return [...Map.groupBy(routes, ({ source }) => source)].sort(([a], [b]) => rank(a) - rank(b));
}

/** What every one of the routes has in common, so that it can be said once. */
export function common<T>(routes: Route[], read: (route: Route) => T): T | undefined {
  const [first, ...others] = routes.map(read);
  return others.every((other) => other === first) ? first : undefined;
}
