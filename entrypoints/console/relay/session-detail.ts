import type { SessionDetail } from '../../../shared/api.ts';
import type { Resource } from '../../../shared/client/resource.ts';
import { relay } from './client.ts';
import { useDeadlines, useLive } from './live.ts';

/** What happens to another session can change the routes of this one. */
const ABOUT_ACCOUNTS = ['blocked', 'unblocked', 'headroom_low'];

export function useSessionDetail(key: string): Resource<SessionDetail> {
  const resource = useLive(
    () => relay.session(key),
    ({ session_key, kind }) => session_key === key || ABOUT_ACCOUNTS.includes(kind),
  );
  const { session, handoff, routes = [] } = resource.data.value ?? {};
  const cooldowns = routes.map((route) => route.cooldown_until);
  useDeadlines([session?.resets_at, handoff?.starts_at, handoff?.expires_at, ...cooldowns], resource.reload);
  return resource;
}
