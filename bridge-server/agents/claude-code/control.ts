import * as z from 'zod';
import type { Billing } from '../../../shared/sessions/session.ts';
import { type Launch, startCli } from '../headless/cli.ts';
import { vendorOfRoute } from './usage-billing.ts';

const STREAMS = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

/** No hook or MCP server starts, and no transcript is kept. */
export const UNSAVED = ['--no-session-persistence', '--strict-mcp-config', '--settings', '{"disableAllHooks":true}'];

const responseSchema = z.object({
  type: z.literal('control_response'),
  response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: z.string().optional() }),
});
const requestSchema = z.object({ type: z.literal('control_request'), request_id: z.string(), request: z.unknown() });

const initialized = z.object({
  models: z.array(z.object({ value: z.string(), resolvedModel: z.string(), description: z.string().default('') })),
  account: z.record(z.string(), z.unknown()).default({}),
});

export type Control = ReturnType<typeof startControl>;

/** Starts Claude Code headless, and speaks its control protocol. */
export function startControl(launch: Launch, args: string[], resume: string | null = null) {
  const sessionId = resume ?? crypto.randomUUID();
  const cli = startCli(launch, [...STREAMS, `${resume ? '--resume' : '--session-id'}=${sessionId}`, ...args]);
  const waiting = new Map<string, PromiseWithResolvers<unknown>>();
  cli.on(responseSchema, ({ response: { request_id, response, error } }) => {
    if (error === undefined) waiting.get(request_id)?.resolve(response);
    else waiting.get(request_id)?.reject(new Error(error));
    waiting.delete(request_id);
  });

  return {
    cli,
    sessionId,
    ask(request: object): Promise<unknown> {
      const request_id = crypto.randomUUID();
      const answer = Promise.withResolvers();
      waiting.set(request_id, answer);
      cli.send({ type: 'control_request', request_id, request });
      return Promise.race([answer.promise, cli.broken]);
    },
    /** Answers those of the CLI's own requests that fit `schema`. */
    answer<T>(schema: z.ZodType<T>, respond: (request: T) => object | Promise<object>): void {
      cli.on(requestSchema.extend({ request: schema }), async ({ request_id, request }) => {
        const response = { subtype: 'success', request_id, response: await respond(request) };
        cli.send({ type: 'control_response', response });
      });
    },
  };
}

function billingOf({ apiKeySource, apiProvider, tokenSource, subscriptionType }: Record<string, unknown>): Billing {
  if (apiKeySource || (apiProvider && apiProvider !== 'firstParty')) return 'metered';
  return subscriptionType || tokenSource === 'CLAUDE_CODE_OAUTH_TOKEN' || tokenSource === 'claude.ai'
    ? 'flat'
    : 'unknown';
}

function credentialOf({ apiKeySource, apiProvider, tokenSource, subscriptionType }: Record<string, unknown>) {
  if (apiProvider && apiProvider !== 'firstParty') return 'cloud';
  if (apiKeySource || tokenSource === 'ANTHROPIC_AUTH_TOKEN') return 'key';
  return subscriptionType || (tokenSource && tokenSource !== 'none') ? 'login' : null;
}

/** Gives the models and who pays. The CLI takes `options` only the first time. */
export async function initialize({ ask }: Control, options: object = {}) {
  const { models, account } = initialized.parse(await ask({ subtype: 'initialize', ...options }));
  const vendor = vendorOfRoute(String(account.apiProvider));
  return { models, billing: billingOf(account), credential: credentialOf(account), vendor };
}
