import puppeteer, { type Browser, type LaunchOptions, type Page } from 'puppeteer';
import { findBrowser } from './find-browser.ts';

const FLAGS = [
  '--enable-features=WebMCP',
  '--disable-gpu',
  '--disable-quic',
  '--disable-component-update',
  // Chromium refuses to start its sandbox as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** A headless browser with WebMCP on and a profile of its own. Dispose of it with `await using`. */
export async function launchBrowser({ args = [], ...options }: LaunchOptions = {}): Promise<Browser> {
  return puppeteer.launch({
    executablePath: await findBrowser(),
    defaultViewport: { width: 1440, height: 900 },
    args: [...FLAGS, ...args],
    ...options,
  });
}

// These two use the page's own API, as puppeteer's `page.webmcp` works only with the Chrome it was released for.

export function listPageTools(page: Page) {
  return page.evaluate(async () => {
    if (!document.modelContext) throw new Error('This page has no document.modelContext.');
    const tools = await document.modelContext.getTools();
    return tools.map(({ name, title, description, inputSchema, annotations }) => ({
      name,
      title,
      description,
      inputSchema,
      annotations,
    }));
  });
}

/** Calls a tool as a browser agent would, and parses its result. */
export async function callPageTool<T = unknown>(page: Page, name: string, input: object = {}): Promise<T> {
  const result = await page.evaluate(
    async (name, input) => {
      const tool = (await document.modelContext?.getTools())?.find((entry) => entry.name === name);
      if (!tool || !document.modelContext) throw new Error(`This page has no tool named ${name}.`);
      return document.modelContext.executeTool(tool, input);
    },
    name,
    input,
  );
  return JSON.parse(result);
}
