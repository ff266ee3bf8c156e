import * as z from 'zod';
import { label, messageOf } from '../../../shared/text.ts';
import { callRouter } from './client.ts';
import type { RouterNotes } from './notes.ts';
import { controlToken } from './session-files.ts';

const health = z.object({ instance_id: z.string() });
const pinned = z.object({ ok: z.literal(true), pinned_model: z.string() });
const refused = z.object({
  error: z.union([z.string(), z.object({ type: z.string() }).transform(({ type }) => type)]),
});

const EXPLANATIONS: Record<string, string> = {
  route_cooling: 'that route is cooling down. Choose another, or wait',
  context_too_large: "the conversation does not fit that route's window. Choose a larger one, or compact it",
  model_not_enabled: 'that model is not enabled in this session. Choose one of its routes',
  forbidden: 'it refused the control token in its session file. Restart the Airlock session',
  not_found: 'it has no pin endpoint. Update Airlock',
};

/** Sends the session's later requests to `model`. Repeating it changes nothing. */
export async function pin({ url, instance }: RouterNotes, model: string): Promise<void> {
  const failure = (why: string) => new Error(`Airlock did not pin ${model}: ${why}.`);
  const call: typeof callRouter = (...args) =>
    callRouter(...args).catch((error) => {
      throw failure(`its router does not answer (${messageOf(error)}). Check that the session is open`);
    });

  // The port may have passed to another program, which must not get the token.
  if (health.safeParse((await call(url, '/healthz')).body).data?.instance_id !== instance) {
    throw failure('its router has been replaced. Propose the handoff again');
  }
  const token = controlToken(url, instance);
  if (!token) throw failure("the router's session file is gone, or has no control token. Propose the handoff again");
  const headers = { 'X-Airlock-Control-Token': token };
  const { status, body } = await call(url, '/control/pin', { body: { model }, headers });
  if (pinned.safeParse(body).success) return;
  const code = refused.safeParse(body).data?.error ?? '';
  const known = Object.entries(EXPLANATIONS).find(([name]) => name === code)?.[1];
  throw failure(known ?? label(`its router answered HTTP ${status} ${code.replaceAll(token, '')}`, 100));
}
