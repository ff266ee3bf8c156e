import { SCOPES } from '../../../shared/api.ts';
import { command, common, list } from './program.ts';

export function addAccessCommands(): void {
  const token = command('token', 'manage API tokens');
  command('create <name>', 'print a new token', token)
    .requiredOption('--scope <scopes>', SCOPES.join(','), list)
    .option('--profile <names>', 'the job profiles that it may use', list)
    .option('--project <name>', 'the one project that it may read and report into')
    .option('--expires <time>', 'when it stops working, such as 6pm, "in 30d" or an ISO time')
    .action(async (name, flags) => (await import('../token.ts')).createToken(common(), name, flags));
  command('list', 'list tokens', token).action(async () => (await import('../token.ts')).listTokens(common()));
  command('revoke <name>', 'revoke a token', token).action(async (name) =>
    (await import('../token.ts')).revokeToken(common(), name),
  );

  const approver = command('approver', 'the paired extensions and the passkeys');
  command('list', 'list them', approver).action(async () =>
    (await import('../approver-list.ts')).listApprovers(common()),
  );
  command('remove <id>', 'remove one', approver).action(async (id) =>
    (await import('../approver-list.ts')).removeApprover(common(), id),
  );

  command('revoke-all', 'revoke every token and open approval, and start nothing more').action(async () =>
    (await import('../revoke-all.ts')).revokeAll(common()),
  );
  command('unpause', 'let the relay start work again').action(async () =>
    (await import('../revoke-all.ts')).unpause(common()),
  );

  const audit = command('audit', 'the log of decisions');
  command('verify', 'check its hash chain', audit).action(async () => (await import('../audit.ts')).verify(common()));
  command('export', 'print it as JSON lines', audit).action(async () =>
    (await import('../audit.ts')).exportAudit(common()),
  );
}
