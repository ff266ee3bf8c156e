import { executeHandoffTool, getHandoff, prepareHandoff } from './handoff-tools.ts';
import { getEvents, getReplay, getRoutes, getSession } from './read-tools.ts';
import type { Tool } from './tool.ts';

/** The tools that the console registers with the browser, in the order that an agent would use them. */
export const PAGE_TOOLS: readonly Tool[] = [
  getSession,
  getEvents,
  getRoutes,
  prepareHandoff,
  getHandoff,
  executeHandoffTool,
  getReplay,
];
