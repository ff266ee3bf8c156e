import { STANDARD_TIER } from '../../../shared/costs/prices.ts';
import { fieldsOf, stringOf } from '../conversation-format.ts';
import { checked, countOf, type UsageReader } from '../usage-reader.ts';
import { configFolders } from './config-folders.ts';
import { billingOfCredential, credentialOfRoute, vendorOfRoute } from './usage-billing.ts';

export const claudeCodeUsage: UsageReader = {
  home: () => configFolders().mainFolder,
  folders: ['projects'],
  markers: ['_tokens"', '-route"'],

  read(line, known) {
    if (line.type === 'api-request-route') {
      const provider = stringOf(line.provider);
      known.billing = billingOfCredential(credentialOfRoute(provider, stringOf(line.credential)));
      known.vendor = vendorOfRoute(provider);
    }
    if (line.type !== 'assistant') return undefined;
    const message = fieldsOf(line.message);
    const usage = fieldsOf(message.usage);
    const byLifetime = fieldsOf(usage.cache_creation);
    const cache_write_1h = countOf(byLifetime.ephemeral_1h_input_tokens);
    const written = countOf(usage.cache_creation_input_tokens);
    const tier = usage.speed === 'fast' ? 'fast' : stringOf(usage.service_tier) || STANDARD_TIER;
    // A fork repeats its parent's lines under its own session id, and notes whose they were.
    const askedBy = stringOf(line.requestSessionId);
    return checked({
      id: stringOf(message.id) || stringOf(line.requestId) || stringOf(line.uuid),
      at: Date.parse(stringOf(line.timestamp)),
      copied: askedBy !== '' && askedBy !== line.sessionId,
      session: askedBy || stringOf(line.sessionId),
      directory: stringOf(line.cwd),
      model: stringOf(message.model),
      tier: usage.inference_geo === 'us' ? `${tier}+us` : tier,
      billing: known.billing,
      vendor: known.vendor || vendorOfRoute(),
      input: countOf(usage.input_tokens),
      output: countOf(usage.output_tokens),
      cache_read: countOf(usage.cache_read_input_tokens),
      cache_write: Math.max(written - cache_write_1h, countOf(byLifetime.ephemeral_5m_input_tokens)),
      cache_write_1h,
      web_searches: countOf(fieldsOf(usage.server_tool_use).web_search_requests),
    });
  },
};
