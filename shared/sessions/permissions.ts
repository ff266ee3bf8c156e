/**
 * What an agent may do without asking, in terms that hold across vendors. Narrowest first.
 * - `read_only`: it changes nothing.
 * - `ask`: it asks before each edit or command.
 * - `edit`: it edits the project's files, and asks before a command.
 * - `auto`: it also runs commands, inside a sandbox or under the vendor's own review.
 */
export const PERMISSION_LEVELS = ['read_only', 'ask', 'edit', 'auto'] as const;
export type PermissionLevel = (typeof PERMISSION_LEVELS)[number];
