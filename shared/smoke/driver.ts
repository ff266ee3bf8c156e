/** A tool as the browser lists it. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: unknown;
  annotations: unknown;
}

export interface PageTools {
  /** Through the page's `document.modelContext`. */
  listTools(): Promise<ListedTool[]>;
  /** Through the page's `document.modelContext`, with the result parsed. */
  callTool(name: string, input: object): Promise<unknown>;
}

/** How the smoke scenario reaches a console that is signed in. */
export interface SmokeDriver extends PageTools {
  /** Posts to the relay's ingest route, and throws unless it is accepted. */
  report(document: object): Promise<void>;
}

/** The demo has no relay to report to, and there the driver may also do what only the person does. */
export interface DemoDriver extends PageTools {
  /** Resets the demo, and shows the session. */
  reset(session_key: string): Promise<void>;
  /** Says yes to this revision in the simulated terminal. */
  approve(handoff_id: string, revision: number): Promise<void>;
  editNote(note: string): Promise<void>;
  resume(): Promise<void>;
}

/** It passes unless it throws. */
export type Check = [name: string, run: () => Promise<unknown>];
