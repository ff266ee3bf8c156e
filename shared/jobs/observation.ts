export interface FileChange {
  path: string;
  action: 'read' | 'write' | 'edit' | 'delete';
  /** The whole text that was written or read. */
  content?: string;
  /** What the agent asked to replace, and with what. They say nothing of where in the file that is. */
  fragments?: { before: string; after: string }[];
  /** Unified diff hunks, as the vendor reported them. */
  patch?: string;
}

/** One use of a native tool. It is observed when it starts, and again when it ends. */
export interface ToolObservation {
  call_id: string;
  tool: string;
  status: 'started' | 'succeeded' | 'failed' | 'denied';
  input: unknown;
  command?: string;
  stdout?: string;
  stderr?: string;
  exit_code?: number;
  files?: FileChange[];
}

/** A subagent, as its parent reported it. */
export interface ChildTask {
  id: string;
  description: string;
  status: 'running' | 'succeeded' | 'failed';
}
