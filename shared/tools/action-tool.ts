import * as z from 'zod';
import { parameterValues } from '../named-actions/request.ts';
import { declareTool } from './feature-tool.ts';

export const requestActionTool = declareTool({
  name: 'bridge_request_action',
  title: 'Ask for an action',
  description:
    'Asks the person to run one of the actions that they declared, such as a deploy. It runs only once they approve, ' +
    'and its credential is never shown. With no input, it lists the actions. With action_id, it gives the outcome.',
  annotations: { untrustedContentHint: true },
  scope: 'report',
  input: z.strictObject({
    action: z.string().max(40).optional().describe('The name of the action to ask for.'),
    parameters: parameterValues.default({}).describe('Its parameters, by name.'),
    reason: z.string().max(1000).default('').describe('Why it should run. The person reads this.'),
    action_id: z.string().max(40).optional().describe('An earlier request, to follow.'),
    wait_seconds: z.number().min(0).max(50).default(0).describe('How long to wait for the outcome.'),
  }),
});
