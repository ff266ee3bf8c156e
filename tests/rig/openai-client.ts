import OpenAI from 'openai';
import type { RelayClient } from './relay.ts';

/** The official client, with every setting that it would otherwise take from this machine's environment. */
export async function openAiClient(relay: RelayClient, token?: string): Promise<OpenAI> {
  const apiKey = token ?? (await relay.token());
  return new OpenAI({ baseURL: `${relay.url}/v1`, apiKey, organization: null, project: null, webhookSecret: null });
}

/** The error that a request ends with. */
export async function errorFrom(request: Promise<unknown>): Promise<InstanceType<typeof OpenAI.APIError>> {
  const outcome = await request.catch((error) => error);
  if (outcome instanceof OpenAI.APIError) return outcome;
  throw new Error(`Expected an API error, and got ${outcome instanceof Error ? outcome : JSON.stringify(outcome)}`);
}

export const ask = (model: string, content = 'Hello') => ({ model, messages: [{ role: 'user' as const, content }] });
