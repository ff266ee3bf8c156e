import type { JournalEvent } from '../../../shared/events.ts';
import type { Tone } from '../../../shared/ui/badge.tsx';

const TONES: [Tone, RegExp][] = [
  ['danger', /^(failure|failed|blocked)$|_refused$/],
  [
    'warning',
    /^(needs_input|no_route|approval_requested|expired|headroom_low|resume_needed|second_writer|taken_back)$/,
  ],
  ['good', /^(approved|verified|unblocked)$/],
  ['info', /^(proposed|edited|executed|launched|due|grant_used|return_offered|route_reset)$/],
];

export function toneOf({ kind }: JournalEvent): Tone {
  return TONES.find(([, kinds]) => kinds.test(kind))?.[0] ?? 'neutral';
}
