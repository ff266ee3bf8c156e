import { requestActionTool } from './action-tool.ts';
import { DECK_TOOLS } from './deck-tools.ts';
import type { FeatureTool } from './feature-tool.ts';
import * as hosts from './host-tools.ts';
import * as jobs from './job-tools.ts';
import { panelTool } from './panel-tool.ts';
import * as workflows from './workflow-tools.ts';

/** What a connected agent gets for the project that it works in. */
export const REPORTING_TOOLS: readonly FeatureTool[] = [...DECK_TOOLS, requestActionTool];

/** The tools that the relay has besides the page's. They are apart from those, so that no page has to load them. */
export const FEATURE_TOOLS: readonly FeatureTool[] = [
  ...REPORTING_TOOLS,
  ...[jobs, workflows, hosts].flatMap((declared) => Object.values<FeatureTool>(declared)),
  panelTool,
];
