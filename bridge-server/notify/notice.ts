import type { SessionView } from '../../shared/sessions/view.ts';

/** Something to tell the person. `title` and `body` hold an agent's text, so each channel must defuse them. */
export interface Notice {
  kind: 'blocked' | 'waiting' | 'info';
  title: string;
  body: string;
  /** Where the console shows it. */
  link: string;
  session: SessionView | null;
}
