import { serveTool } from '../../shared/tools/feature-tool.ts';
import { panelTool } from '../../shared/tools/panel-tool.ts';
import type { Incoming } from '../http/route.ts';

/** A token that could make a sign-in link would outlive its own revocation, so only the owner gets one. */
export const panel = (url: string, command: string, signInLink: () => string) =>
  serveTool(panelTool, (_, { caller }: Incoming) => ({
    url: `${url}/app/`,
    ...(caller?.kind === 'owner'
      ? { sign_in_url: signInLink(), next_step: 'Open sign_in_url. It works once.' }
      : { next_step: `Give the person the URL. They sign in there, or run: ${command} open` }),
  }));
