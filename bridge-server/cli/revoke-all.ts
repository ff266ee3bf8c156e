import { connectToRelay } from './client.ts';
import { answer, type Common } from './output.ts';

export async function revokeAll(common: Common): Promise<void> {
  const revoked = await connectToRelay(common.paths).post<{ tokens: number; approvals: number }>('revoke-all');
  const done = `Revoked ${revoked.tokens} tokens and ${revoked.approvals} open approvals.`;
  answer(common, revoked, `${done} The relay starts nothing until you run "bridgedeck unpause".`);
}

export async function unpause(common: Common): Promise<void> {
  await connectToRelay(common.paths).post('unpause');
  answer(common, { ok: true }, 'The relay may start work again.');
}
