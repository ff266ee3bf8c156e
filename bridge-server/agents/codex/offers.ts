import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Offer } from '../../../shared/handoffs/routes.ts';
import type { Billing, Session } from '../../../shared/sessions/session.ts';
import { label, messageOf } from '../../../shared/text.ts';
import { HOUR, MINUTE } from '../../../shared/time.ts';
import { findProgram } from '../../setup/self.ts';
import type { Catalog, Model } from './catalog.ts';
import { accountOf, notesOf, SOURCE, VENDOR } from './notes.ts';

const NOTHING: Catalog = { provider: VENDOR, billing: 'unknown', signedIn: false, models: [] };

/** Before a model with another hash takes over, Codex has the old one compact the history. A stuck one cannot. */
function wouldCompact(hash: Model['comp_hash'], session: Session): boolean {
  const own = notesOf(session).comp_hash;
  return Boolean(own && hash && own !== hash);
}

/** What the CLI last said about its models and account. `cwd` is where it is asked. */
export function codexOffers(home: string, cwd: string) {
  let catalog = NOTHING;
  let problem: string | null = null;
  let asking = Promise.resolve();
  let askAgainAt = 0;
  let lastStamp = '';

  /** Signing in another way changes who pays. Only the files' times are looked at. */
  const stamp = () =>
    ['auth.json', 'config.toml'].map((name) => statSync(join(home, name), { throwIfNoEntry: false })?.mtimeMs).join();

  async function ask(program: string): Promise<void> {
    try {
      catalog = await (await import('./catalog.ts')).askCatalog(program, cwd);
      problem = catalog.signedIn ? null : 'Codex is not signed in, so no work can move to it. Run: codex login';
    } catch (error) {
      catalog = NOTHING;
      problem = `${program} did not list its models and account (${label(messageOf(error))}). Check that it runs.`;
      askAgainAt = Date.now() + MINUTE;
    }
  }

  const providerFor = (session: Session) => (session.source === SOURCE ? notesOf(session).provider : catalog.provider);
  const billing = (session: Session): Billing =>
    providerFor(session) === catalog.provider ? catalog.billing : 'unknown';

  return {
    billing,
    catalog: () => catalog,
    problem: () => problem,

    load(): Promise<void> {
      const current = stamp();
      // Without its folder Codex has never been used, and starting it would create one.
      const program = (Date.now() >= askAgainAt || current !== lastStamp) && existsSync(home) && findProgram('codex');
      if (program) {
        askAgainAt = Date.now() + 6 * HOUR;
        lastStamp = current;
        asking = asking.then(() => ask(program));
      }
      return asking;
    },

    for(session: Session): Offer[] {
      const isOwn = session.source === SOURCE;
      const payer = { provider: VENDOR, account: accountOf(providerFor(session)), billing: billing(session) };
      if (!isOwn && !catalog.signedIn) return [];
      return catalog.models.map(
        ({ slug, comp_hash, context_window: window, effective_context_window_percent: percent }) => ({
          ...payer,
          id: slug,
          source: SOURCE,
          context_window: window ? Math.floor((window * percent) / 100) : null,
          aliases: [],
          needs_rewrite: isOwn && slug !== session.active_model && wouldCompact(comp_hash, session),
        }),
      );
    },
  };
}
