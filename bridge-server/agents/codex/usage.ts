import { STANDARD_TIER } from '../../../shared/costs/prices.ts';
import { type Fields, fieldsOf, stringOf } from '../conversation-format.ts';
import { type Circumstances, checked, countOf, type UsageReader } from '../usage-reader.ts';
import { codexHome } from './home.ts';

const OWN_PROVIDER = 'openai';

function noteHeader(header: Fields, known: Circumstances): void {
  known.session = stringOf(header.id);
  known.directory = stringOf(header.cwd);
  known.vendor = stringOf(header.model_provider) || OWN_PROVIDER;
  // Only a ChatGPT sign-in has an account to name. Who pays another provider cannot be told.
  if (known.vendor === OWN_PROVIDER && header.account_scoped === true)
    known.billing = header.creator_account_id ? 'flat' : 'metered';
}

function noteEvent(event: Fields, known: Circumstances): void {
  if (event.type === 'thread_settings_applied') {
    const tier = stringOf(fieldsOf(event.thread_settings).service_tier);
    known.tier = tier === '' || tier === 'default' || tier === 'auto' ? STANDARD_TIER : tier;
  }
  // A history that was written for a handoff names no account, but only a plan has a five-hour limit.
  if (event.type === 'token_count' && known.vendor === OWN_PROVIDER && fieldsOf(event.rate_limits).primary)
    known.billing = 'flat';
}

export const codexUsage: UsageReader = {
  home: () => codexHome(process.env),
  vendor: OWN_PROVIDER,
  folders: ['sessions', 'archived_sessions'],
  markers: ['_record"', '_meta"', '_applied"', '_context"', '_count"'],

  read(line, known) {
    const payload = fieldsOf(line.payload);
    if (line.type === 'session_meta' && !known.session) noteHeader(payload, known);
    if (line.type === 'event_msg') noteEvent(payload, known);
    if (line.type === 'turn_context') {
      known.directory = stringOf(payload.cwd) || known.directory;
      known.model = stringOf(payload.model);
    }
    // The running totals in `token_count` are inherited by forks, repeated on failures and zeroed on overflow.
    if (line.type !== 'token_usage_record') return undefined;
    const usage = fieldsOf(payload.usage);
    const cache_read = countOf(usage.cached_input_tokens);
    const cache_write = countOf(usage.cache_write_input_tokens);
    return checked({
      ...known,
      id: stringOf(payload.response_id),
      at: Date.parse(stringOf(line.timestamp)),
      copied: false,
      // A subagent has a thread of its own, in its parent's session.
      session: stringOf(payload.session_id) || known.session,
      model: stringOf(payload.model) || known.model,
      input: Math.max(countOf(usage.input_tokens) - cache_read - cache_write, 0),
      output: countOf(usage.output_tokens),
      cache_read,
      cache_write,
      cache_write_1h: 0,
      web_searches: 0,
    });
  },
};
