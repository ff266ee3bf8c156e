import * as z from 'zod';
import { declareTool } from './feature-tool.ts';

export const panelTool = declareTool({
  name: 'bridge_panel',
  title: 'Find the console',
  description: "Gives the URL of the relay's console, for the person to open.",
  annotations: { readOnlyHint: true },
  scope: 'read',
  input: z.strictObject({}),
});
