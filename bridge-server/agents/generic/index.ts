import type { Adapter } from '../adapter.ts';
import { notesSchema } from './contract.ts';

export const GENERIC = 'generic';

/** Any agent that reports over HTTP. The relay reads no file for it and starts no process. */
export function generic(): Adapter {
  return {
    source: GENERIC,
    billing: (session) => notesSchema.parse(session.native).billing,

    status: () => ({
      source: GENERIC,
      name: 'Any other agent',
      looked_in: ['POST /relay/api/ingest'],
      program: null,
      install_command: null,
      connected: null,
      connect_command: null,
      problem: null,
    }),

    offers(session) {
      const { models, billing } = notesSchema.parse(session.native);
      return models.map(({ id, provider = session.active_provider, ...model }) => ({
        id,
        source: GENERIC,
        provider,
        account: null,
        billing: model.billing ?? (provider === session.active_provider ? billing : 'unknown'),
        context_window: model.context_window ?? null,
        aliases: [],
      }));
    },

    continuation: () => ({ kind: 'notify', permission_mode: null, restrictions: [], fields: [] }),
  };
}
