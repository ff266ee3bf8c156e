import { signal } from '@preact/signals';
import pRetry from 'p-retry';
import type { ToolListing } from '../../shared/api.ts';
import { PATIENTLY } from '../../shared/client/follow.ts';
import { messageOf } from '../../shared/text.ts';
import { relay } from './relay/client.ts';

type WebMcpState = { is: 'off' | 'starting' } | { is: 'on'; tools: ToolListing[] } | { is: 'refused'; reason: string };

export const webMcp = signal<WebMcpState>({ is: document.modelContext ? 'starting' : 'off' });

/** Calls wait for `signIn`, so that an agent which opens a signed-in link is not told that it is disconnected. */
export async function registerTools(signIn: Promise<void>): Promise<void> {
  const context = document.modelContext;
  if (!context) return;
  try {
    const { tools } = await pRetry(relay.tools, PATIENTLY);
    await Promise.all(
      tools.map((tool) =>
        context.registerTool({
          ...tool,
          // Not every browser passes the second argument.
          async execute(input: unknown, options?: { signal?: AbortSignal }) {
            await signIn;
            return relay.callTool(tool.name, input ?? {}, options?.signal);
          },
        }),
      ),
    );
    webMcp.value = { is: 'on', tools };
  } catch (error) {
    webMcp.value = { is: 'refused', reason: messageOf(error) };
  }
}
