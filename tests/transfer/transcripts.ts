/** What happens in a session, from which each vendor's transcript is made without the writers under test. */
export type Happening =
  | { is: 'prompt' | 'queued' | 'reply' | 'thinking' | 'injected' | 'limit' | 'compaction'; text: string }
  /** Made in parallel. A call without an output was never answered. */
  | { is: 'calls'; calls: Call[] };

export interface Call {
  id: string;
  name: string;
  input: object;
  output?: string;
}

export type Source = 'claude-code' | 'codex';
export type Line = Record<string, unknown>;

export const prompt = (text: string): Happening => ({ is: 'prompt', text });
export const reply = (text: string): Happening => ({ is: 'reply', text });
export const compaction = (text: string): Happening => ({ is: 'compaction', text });
export const call = (name: string, input: object, output?: string): Happening => ({
  is: 'calls',
  calls: [{ id: crypto.randomUUID(), name, input, output }],
});

/** `after` is the line that they follow. */
export function claudeLines(happenings: Happening[], timestamp: string, after?: Line): Line[] {
  const lines: Line[] = [];
  let last: unknown = after?.uuid ?? null;
  function add(line: Line, parentUuid = last): unknown {
    last = crypto.randomUUID();
    lines.push({ parentUuid, ...line, uuid: last, timestamp });
    return last;
  }
  const user = (content: unknown) => ({ type: 'user', message: { role: 'user', content } });
  const assistant = (block: object, id = crypto.randomUUID()) => ({
    type: 'assistant',
    message: { id, role: 'assistant', content: [block] },
  });

  function addCalls(calls: Call[]): void {
    const response = crypto.randomUUID();
    const parents = calls.map(({ id, name, input }) => add(assistant({ type: 'tool_use', id, name, input }, response)));
    // The first call finishes last, so the chain goes on from it and leaves the others aside.
    for (const [index, { id, output }] of [...calls.entries()].reverse()) {
      if (output !== undefined) add(user([{ type: 'tool_result', tool_use_id: id, content: output }]), parents[index]);
    }
  }

  for (const happening of happenings) {
    if (happening.is === 'calls') {
      addCalls(happening.calls);
      continue;
    }
    const { is, text } = happening;
    if (is === 'compaction') add({ type: 'system', subtype: 'compact_boundary', logicalParentUuid: last }, null);
    add(
      {
        prompt: user(text),
        queued: { type: 'attachment', attachment: { type: 'queued_command', prompt: text, commandMode: 'prompt' } },
        reply: assistant({ type: 'text', text }),
        thinking: assistant({ type: 'thinking', thinking: text, signature: text }),
        injected: user(`<system-reminder>${text}</system-reminder>`),
        limit: { ...assistant({ type: 'text', text }), isApiErrorMessage: true },
        compaction: { ...user(text), isCompactSummary: true },
      }[is],
    );
  }
  return lines;
}

export function codexLines(happenings: Happening[], timestamp: string, after?: Line): Line[] {
  const item = (payload: object) => ({ type: 'response_item', payload });
  const message = (role: string, type: string, text: string) =>
    item({ type: 'message', role, content: [{ type, text }] });

  function linesOf(happening: Happening): Line[] {
    if (happening.is === 'calls') {
      const answered = happening.calls.filter(({ output }) => output !== undefined);
      return [
        ...happening.calls.map(({ id, name, input }) =>
          item({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) }),
        ),
        ...answered.map(({ id, output }) => item({ type: 'function_call_output', call_id: id, output })),
      ];
    }
    const { is, text } = happening;
    const typed = message('user', 'input_text', text);
    const lines = {
      prompt: typed,
      queued: typed,
      reply: message('assistant', 'output_text', text),
      thinking: item({ type: 'reasoning', encrypted_content: text }),
      injected: message('user', 'input_text', `<environment_context>${text}</environment_context>`),
      limit: { type: 'event_msg', payload: { type: 'task_complete', error: { message: text } } },
      compaction: { type: 'compacted', payload: { message: text } },
    };
    return [lines[is]];
  }

  const meta = after ? [] : [{ type: 'session_meta', payload: { id: crypto.randomUUID() } }];
  return [...meta, ...happenings.flatMap(linesOf)].map((line) => ({ timestamp, ...line }));
}

export const LINES_OF = { 'claude-code': claudeLines, codex: codexLines };
