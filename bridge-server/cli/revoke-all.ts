import { connectToRelay } from './client.ts';
import { answer, type Common } from './output.ts';

export async function revokeAll(common: Common): Promise<void> {
  const revoked = await connectToRelay(common.paths).post<Record<'tokens' | 'approvals' | 'jobs', number>>(
    'revoke-all',
  );
  const done = `Revoked ${revoked.tokens} tokens and ${revoked.approvals} open approvals, and paused ${revoked.jobs} jobs.`;
  answer(common, revoked, `${done} The relay starts nothing until you run "bridgedeck unpause".`);
}

export async function unpause(common: Common): Promise<void> {
  await connectToRelay(common.paths).post('unpause');
  answer(common, { ok: true }, 'The relay may start work again.');
}
