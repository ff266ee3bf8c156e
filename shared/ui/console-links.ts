export const SESSIONS_HREF = '#/';
export const LIMITS_HREF = '#/limits';
export const ACCESS_HREF = '#/access';
export const ACTIVITY_HREF = '#/activity';
export const REPLAY_HREF = '#/replay';

export function sessionHref(key: string): string {
  return `#/session?${new URLSearchParams({ key })}`;
}
