import type { HandoffView } from '../../shared/handoffs/handoff.ts';

/** Whether `bridgedeck resume` would start it. */
export const isResumable = ({ plan, status }: HandoffView) =>
  plan === 'launch' && (status === 'executed' || status === 'approved');
