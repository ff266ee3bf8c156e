import * as z from 'zod';
import { parse } from '../parse.ts';

interface Promised {
  readOnly: boolean;
  required?: string[];
  optional?: string[];
}

/** What browser agents are promised. It is written apart from the tool table, so that a change there is caught. */
export const CONTRACT: Record<string, Promised> = {
  get_session: { readOnly: true },
  get_events: { readOnly: true, optional: ['since_id', 'limit', 'kinds'] },
  get_routes: { readOnly: true },
  prepare_handoff: { readOnly: false, required: ['target', 'reason'], optional: ['allow_metered', 'when'] },
  get_handoff: { readOnly: true, optional: ['handoff_id', 'wait_seconds'] },
  execute_handoff: { readOnly: false, required: ['handoff_id', 'approval_token'] },
  get_replay: { readOnly: true, optional: ['limit'] },
};

export const words = z.string().min(1);

export const refusalSchema = z.object({
  ok: z.literal(false),
  isError: z.literal(true),
  error: z.object({ code: words, message: words, hint: words }),
});

export function expectShape<T>(schema: z.ZodType<T>, value: unknown): T {
  return parse(schema, value, 'The console and the smoke test may be of different versions.');
}

export function expectSame(what: string, actual: unknown, expected: unknown): void {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`${what}: expected ${wanted}, got ${got}`);
}

export function expectSuccess<Shape extends z.ZodRawShape>(result: unknown, shape: Shape) {
  const { error } = refusalSchema.safeParse(result).data ?? {};
  if (error) throw new Error(`refused with ${error.code}: ${error.message}`);
  expectShape(z.object({ ok: z.literal(true), next_step: words }), result);
  return expectShape(z.object(shape), result);
}

export function expectRefusal(result: unknown, code: string): void {
  expectSame('error.code', expectShape(refusalSchema, result).error.code, code);
}
