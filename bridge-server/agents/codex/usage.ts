import { STANDARD_TIER } from '../../../shared/costs/prices.ts';
import { type Fields, fieldsOf, stringOf } from '../conversation-format.ts';
import {
  checked,
  countOf,
  type Known,
  type ModelResponse,
  type Reading,
  UNREADABLE,
  type UsageReader,
} from '../usage-reader.ts';
import { codexHome } from './home.ts';

const OWN_PROVIDER = 'openai';

function noteHeader(header: Fields, known: Known): void {
  // A fork that copies its parent's lines copies its header too.
  if (known.session) {
    known.isFork ||= header.id !== known.session;
    return;
  }
  known.isFork = Boolean(header.forked_from_id || header.history_base);
  known.session = stringOf(header.id);
  known.directory = stringOf(header.cwd);
  known.vendor = stringOf(header.model_provider) || OWN_PROVIDER;
  // Only a ChatGPT sign-in has an account to name. Who pays another provider cannot be told.
  if (known.vendor === OWN_PROVIDER && header.account_scoped === true)
    known.billing = header.creator_account_id ? 'flat' : 'metered';
}

function responseOf(id: string, line: Fields, usage: Fields, known: Known): ModelResponse {
  const { session, directory, model, tier, billing, vendor } = known;
  const cache_read = countOf(usage.cached_input_tokens);
  const cache_write = countOf(usage.cache_write_input_tokens);
  return {
    id,
    at: Date.parse(stringOf(line.timestamp)),
    copied: false,
    session,
    directory,
    model,
    tier,
    billing,
    vendor,
    input: Math.max(countOf(usage.input_tokens) - cache_read - cache_write, 0),
    output: countOf(usage.output_tokens),
    cache_read,
    cache_write,
    cache_write_1h: 0,
    web_searches: 0,
  };
}

function readRecord(line: Fields, record: Fields, known: Known): Reading {
  known.latest = {
    ...responseOf(stringOf(record.response_id), line, fieldsOf(record.usage), known),
    // A subagent has a thread of its own, in its parent's session.
    session: stringOf(record.session_id) || known.session,
    model: stringOf(record.model) || known.model,
  };
  return checked(known.latest);
}

const tokensIn = (usage: Fields) => countOf(usage.input_tokens) + countOf(usage.output_tokens);

/** Older versions write no records. A failure or a compaction repeats the running total, and an overflow zeroes it. */
function readRunningTotal(line: Fields, info: Fields, known: Known): Reading {
  const total = tokensIn(fieldsOf(info.total_token_usage));
  const before = known.runningTotal;
  if (total === 0 || total === before) return undefined;
  known.runningTotal = total;
  // A fork starts from its parent's total, and without ids its own responses cannot be told from copied ones.
  if (known.isFork) return before === undefined ? undefined : UNREADABLE;
  const id = `${known.session} ${stringOf(line.timestamp)} ${total}`;
  return checked(responseOf(id, line, fieldsOf(info.last_token_usage), known));
}

function readCount(line: Fields, event: Fields, known: Known): Reading {
  // A history that was written for a handoff names no account, but only a plan has a five-hour limit.
  if (known.vendor === OWN_PROVIDER && fieldsOf(event.rate_limits).primary) known.billing = 'flat';
  if (!known.latest) return readRunningTotal(line, fieldsOf(event.info), known);
  if (known.latest.billing !== 'unknown' || known.billing === 'unknown') return undefined;
  // The limits follow the record of the response that they came with.
  known.latest = { ...known.latest, billing: known.billing };
  return checked(known.latest);
}

export const codexUsage: UsageReader = {
  home: () => codexHome(process.env),
  folders: ['sessions', 'archived_sessions'],
  markers: ['_record"', '_meta"', '_applied"', '_context"', '_count"'],

  read(line, known) {
    const payload = fieldsOf(line.payload);
    const kind = line.type === 'event_msg' ? payload.type : line.type;
    if (kind === 'token_usage_record') return readRecord(line, payload, known);
    if (kind === 'token_count') return readCount(line, payload, known);
    if (kind === 'session_meta') noteHeader(payload, known);
    if (kind === 'turn_context') {
      known.directory = stringOf(payload.cwd) || known.directory;
      known.model = stringOf(payload.model);
    }
    if (kind === 'thread_settings_applied') {
      const tier = stringOf(fieldsOf(payload.thread_settings).service_tier);
      known.tier = tier === '' || tier === 'default' || tier === 'auto' ? STANDARD_TIER : tier;
    }
    return undefined;
  },
};
