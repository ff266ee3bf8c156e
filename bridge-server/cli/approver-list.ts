import type { Overview } from '../../shared/api.ts';
import { connectToRelay } from './client.ts';
import { answer, type Common, table } from './output.ts';

export async function listApprovers(common: Common): Promise<void> {
  const { approvers } = await connectToRelay(common.paths).get<Overview>('overview');
  const rows = approvers.map(({ id, kind, name, created_at }) => [id, kind, name, created_at]);
  answer(
    common,
    { approvers },
    rows.length ? table([['ID', 'KIND', 'NAME', 'ADDED'], ...rows]) : 'Only the terminal can approve.',
  );
}

export async function removeApprover(common: Common, id: string): Promise<void> {
  await connectToRelay(common.paths).post(`approvers/${encodeURIComponent(id)}/remove`);
  answer(common, { ok: true, id }, `Removed ${id}.`);
}
