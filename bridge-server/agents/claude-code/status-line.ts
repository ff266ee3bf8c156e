import { quote, split } from 'shlex';
import * as z from 'zod';
import type { UsageWindow } from '../../../shared/sessions/headroom.ts';
import { iso, SECOND } from '../../../shared/time.ts';
import { readJsonFile } from '../../setup/json-file.ts';
import type { Sink } from '../adapter.ts';
import { edit, MARK, save } from '../hook-settings.ts';

// Only the status line is told how much of the plan is used. There is one per settings file, so ours wraps the
// person's own, and holds it as its last word for `disconnect` to put back.
const settingsSchema = z.object({ statusLine: z.looseObject({ command: z.string() }).optional() });
const OWN_COMMAND = / \| eval (.*) # bridgedeck$/s;

function read(path: string) {
  const { text, value } = readJsonFile(path);
  const settings = settingsSchema.safeParse(value);
  const command = settings.data?.statusLine?.command;
  const isOurs = command?.endsWith(MARK) ?? false;
  const own = isOurs ? split(OWN_COMMAND.exec(command ?? '')?.[1] ?? '')[0] : command;
  return { text, command, own, isOurs, understood: settings.success };
}

/** `post` sends its standard input to the relay. Gives the path if the file changed. */
export function wrapStatusLine(path: string, post: string): string | null {
  const { text, command, own, understood } = read(path);
  const report = `payload=$(cat); printf %s "$payload" | (${post}) >/dev/null 2>&1`;
  const wrapped =
    own === undefined ? `${report}; true ${MARK}` : `${report}; printf '%s\\n' "$payload" | eval ${quote(own)} ${MARK}`;
  if (!understood || wrapped === command) return null;
  const edited =
    command === undefined
      ? edit(text, ['statusLine'], { type: 'command', command: wrapped })
      : edit(text, ['statusLine', 'command'], wrapped);
  return save(path, edited);
}

export function unwrapStatusLine(path: string): string | null {
  const { text, own, isOurs } = read(path);
  return isOurs ? save(path, edit(text, own === undefined ? ['statusLine'] : ['statusLine', 'command'], own)) : null;
}

const limit = z.object({ used_percentage: z.number().min(0), resets_at: z.number().max(1e11).nullish() });

export const statusLineSchema = z.object({
  session_id: z.string(),
  hook_event_name: z.literal('Status').optional(),
  rate_limits: z.object({ five_hour: limit.nullish(), seven_day: limit.nullish() }).nullish(),
});

/** Gives a function that reports a status line's limits. The line is redrawn often, so only changes are reported. */
export function usageReporter(sink: Sink) {
  const reported = new Map<string, string>();
  return async ({ session_id, rate_limits }: z.infer<typeof statusLineSchema>): Promise<void> => {
    const windows = Object.entries({ '5-hour': rate_limits?.five_hour, weekly: rate_limits?.seven_day });
    const usage = windows.flatMap(([name, window]): UsageWindow[] =>
      window
        ? [
            {
              name,
              used: Math.min(1, window.used_percentage / 100),
              resets_at: window.resets_at ? iso(window.resets_at * SECOND) : null,
            },
          ]
        : [],
    );
    // Until the transcript has named the account, the reading would be filed under the wrong one.
    if (!usage.length || !sink.session(session_id)?.account || reported.get(session_id) === JSON.stringify(usage))
      return;
    reported.set(session_id, JSON.stringify(usage));
    await sink.report(session_id, { observations: [{ at: iso(Date.now()), usage }] });
  };
}
