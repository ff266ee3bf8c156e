import { statSync } from 'node:fs';
import * as z from 'zod';
import type { ToolObservation } from '../../../../shared/jobs/observation.ts';
import { parseJson, readJsonLines } from '../../json-lines.ts';

const outputSchema = z.union([
  z.string(),
  z.array(z.object({ text: z.string().default('') })).transform((parts) => parts.map(({ text }) => text).join('\n')),
]);
const lineSchema = z.object({
  type: z.literal('response_item'),
  payload: z.object({
    call_id: z.string(),
    name: z.string().optional(),
    arguments: z.string().optional(),
    input: z.string().optional(),
    output: outputSchema.optional(),
  }),
});
const commandSchema = z.object({ cmd: z.string() });

// "patch rejected: writing is blocked by read-only sandbox", "approval policy is Never; reject command",
// "touch: cannot touch 'x': Read-only file system", and on macOS "touch: x: Operation not permitted".
const REFUSED = /patch rejected: |approval policy is \w+; reject|: (?:Read-only file system|Operation not permitted)$/m;

/**
 * The app-server says nothing of a call that its policy or sandbox stopped at once. Only the rollout has it.
 * Call this before a turn. After it, the function that it gives finds those calls.
 */
export function followRefusals(rollout: string | null | undefined) {
  const size = () => (rollout ? (statSync(rollout, { throwIfNoEntry: false })?.size ?? 0) : 0);
  const start = size();
  return async (): Promise<ToolObservation[]> => {
    const calls = new Map<string, Pick<ToolObservation, 'tool' | 'input' | 'command'>>();
    const refused: ToolObservation[] = [];
    await readJsonLines(rollout ?? '', { start, end: size() }, (line) => {
      const item = lineSchema.safeParse(line).data?.payload;
      if (!item) return;
      const { call_id, name, output = '' } = item;
      const input = item.input ?? parseJson(item.arguments ?? '');
      if (name) calls.set(call_id, { tool: name, input, command: commandSchema.safeParse(input).data?.cmd });
      const call = calls.get(call_id);
      if (call && REFUSED.test(output)) refused.push({ ...call, call_id, status: 'denied', stderr: output });
    });
    return refused;
  };
}
