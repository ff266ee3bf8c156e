import { browser } from 'wxt/browser';
import { Refusal } from '../../shared/refusal.ts';
import { messageOf } from '../../shared/text.ts';

/** Every word of it comes from the page. */
export interface PageTool {
  name: string;
  title: string;
  description: string;
  inputSchema: unknown;
  annotations: WebMCP.ToolAnnotations | null;
}

type Outcome = { text: string } | { error: string };

/** `func` is sent as source, so it can use nothing from this module. It answers in text, which keeps the order of keys. */
async function inTab<Args extends string[]>(tabId: number, func: (...args: Args) => Promise<Outcome>, args: Args) {
  const [injection] = await browser.scripting.executeScript({ target: { tabId }, func, args }).catch((error) => {
    const hint = 'Go to the tab and press the Bridgedeck button, which grants access until the tab leaves its site.';
    throw new Refusal('NO_ACCESS', `The tab is out of reach: ${messageOf(error)}`, hint);
  });
  const outcome = injection?.result ?? { error: 'The page left before it answered.' };
  if ('error' in outcome) throw new Refusal('PAGE_FAILED', outcome.error, '');
  return outcome.text;
}

async function list(): Promise<Outcome> {
  if (!document.modelContext) {
    return { error: 'This page has no WebMCP. It needs HTTPS or localhost, and Chrome with --enable-features=WebMCP.' };
  }
  try {
    const tools = await document.modelContext.getTools();
    return {
      text: JSON.stringify(
        tools.map(({ name, title, description, inputSchema, annotations }) => ({
          name,
          title,
          description,
          inputSchema,
          annotations,
        })),
      ),
    };
  } catch (error) {
    return { error: String(error) };
  }
}

async function call(name: string, input: string, allowed: string): Promise<Outcome> {
  try {
    const tool = (await document.modelContext?.getTools())?.find((listed) => listed.name === name);
    if (!tool || !document.modelContext) return { error: `The page no longer has a tool named ${name}.` };
    // The page may have registered it anew since it was listed.
    if (allowed !== 'writes' && !tool.annotations?.readOnlyHint) return { error: `${name} is not read-only.` };
    return { text: await document.modelContext.executeTool(tool, JSON.parse(input)) };
  } catch (error) {
    return { error: String(error) };
  }
}

export async function listTools(tabId: number): Promise<PageTool[]> {
  return JSON.parse(await inTab(tabId, list, []));
}

export function callTool(tabId: number, name: string, input: object, allowed: 'reads' | 'writes'): Promise<string> {
  return inTab(tabId, call, [name, JSON.stringify(input), allowed]);
}
