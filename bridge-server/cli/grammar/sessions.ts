import { command, common } from './program.ts';

export function addSessionCommands(): void {
  command('status', 'show the sessions, and what waits for you').action(async () =>
    (await import('../status.ts')).status(common()),
  );
  command('open', 'open a signed-in console')
    .option('--print', 'only print the link')
    .action(async (flags) => (await import('../open.ts')).openConsole(common(), flags));
  command('approve [id]', 'show an action, then ask whether to approve it').action(async (id) =>
    (await import('../decide.ts')).approve(common(), id),
  );
  command('reject [id]', 'reject an action, or take back a session that was handed off').action(async (id) =>
    (await import('../decide.ts')).reject(common(), id),
  );
  command('resume [id]', 'resume a handoff in this terminal')
    .option('--dry-run', 'only print the command')
    .action(async (id, _, self) => (await import('../resume.ts')).resume(common(), id, self.optsWithGlobals()));

  const grant = command('grant', 'standing consent for when you are away');
  command('create <agent>', 'continue unanswered blocked sessions on this agent, on flat-rate routes only', grant)
    .requiredOption('--until <time>', 'when it ends, such as 8am or "in 3h"')
    .option('--after <time>', 'how long a proposal waits for you first', '10m')
    .option('--dir <path>', 'only sessions in or below this directory')
    .action(async (agent, flags) => (await import('../grant.ts')).createGrant(common(), agent, flags));
  command('list', 'list the grants in force', grant).action(async () =>
    (await import('../grant.ts')).listGrants(common()),
  );
  command('revoke <id>', 'revoke a grant', grant).action(async (id) =>
    (await import('../grant.ts')).revokeGrant(common(), id),
  );
}
