/** A tool as the browser lists it. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: unknown;
  annotations: unknown;
}

/** How the smoke scenario reaches a console that is signed in. */
export interface SmokeDriver {
  /** Through the page's `document.modelContext`. */
  listTools(): Promise<ListedTool[]>;
  /** Through the page's `document.modelContext`, with the result parsed. */
  callTool(name: string, input: object): Promise<unknown>;
  /** Posts to the relay's ingest route, and throws unless it is accepted. */
  report(document: object): Promise<void>;
}

/** It passes unless it throws. */
export type Check = [name: string, run: () => Promise<unknown>];
