import type { Core as CoreOver } from '../../shared/host/core.ts';
import type { Journal } from './journal.ts';

export { callBy, createCore } from '../../shared/host/core.ts';

/** The core over SQLite. */
export type Core = CoreOver<Journal>;
