import * as z from 'zod';
import { post, type Route } from '../http/route.ts';
import type { Launcher } from './launcher.ts';

const launch = z.object({ pid: z.int().positive(), dry_run: z.boolean().default(false) });

export function launchRoute(launcher: Launcher): Route {
  return post('/relay/api/handoffs/:id/launch', 'owner', ({ param, body }) => {
    const { pid, dry_run } = body(launch);
    return launcher.launch(param('id'), pid, dry_run);
  });
}
