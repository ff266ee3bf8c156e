export const SESSIONS_HREF = '#/';
export const DECK_HREF = '#/deck';
export const COSTS_HREF = '#/costs';
export const JOBS_HREF = '#/jobs';
export const WORKFLOWS_HREF = '#/workflows';
export const DIAGNOSTICS_HREF = '#/diagnostics';
export const SETUP_HREF = '#/setup';
export const LIMITS_HREF = '#/limits';
export const ACCESS_HREF = '#/access';
export const ACTIVITY_HREF = '#/activity';
export const REPLAY_HREF = '#/replay';

export function sessionHref(key: string): string {
  return `#/session?${new URLSearchParams({ key })}`;
}

export function jobHref(id: string): string {
  return `${JOBS_HREF}?${new URLSearchParams({ id })}`;
}

/** Opens the deck on a filter line, for all projects. */
export function deckHref(id: string): string {
  return `${DECK_HREF}?${new URLSearchParams({ id })}`;
}
