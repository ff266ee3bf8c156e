/** What a service manager starts at login. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
}

export interface Step {
  args: string[];
  /** It fails where there is nothing to undo. */
  optional?: true;
}

/** One system's way to start a program at login. */
export interface Manager {
  name: string;
  program: string;
  /** Where the definition is kept. */
  file: string;
  /** Where the person finds the relay's messages. */
  log: string | null;
  definition(launch: Launch): Buffer;
  /** Reads the definition, and starts it at each login. */
  enable: Step[];
  /** Starts it now. */
  start: Step[];
  /** Ends the running service, and no longer starts it at login. */
  disable: Step[];
  /** Runs after the definition is removed. */
  forget: Step[];
  /** Succeeds if the service will start at login. */
  query: Step;
}

export const escapeXml = (text: string) => text.replace(/[&<>"'\r]/g, (mark) => `&#${mark.charCodeAt(0)};`);
