import type { Random } from './random.ts';

const COMPACT_ABOVE = 170_000;
const TOOLS = ['Read', 'Read', 'Bash', 'Bash', 'Edit', 'Grep', 'Write'];

/** What a reader should find in the lines written so far. Each response counts once. */
export function emptyTotals() {
  const tokens = { input_tokens: 0, output_tokens: 0, cache_write_tokens: 0, cache_read_tokens: 0 };
  return { prompts: 0, compactions: 0, tool_calls: 0, responses: 0, ...tokens };
}

export interface Setting {
  id: string;
  cwd: string;
  model: string;
  isSidechain: boolean;
  /** Epoch ms. Each line is a moment after the one before. */
  startsAt: number;
}

/**
 * Makes up a Claude Code conversation, a turn at a time. Turn N's prompt lies between `PROMPT_N_START` and
 * `PROMPT_N_END`, its answer starts with `ANSWER_N`, and a summary after it lies between `COMPACT_N_START` and
 * `COMPACT_N_END`, so that a test can tell which parts a reader kept.
 */
export function conversation(
  random: Random,
  { id, cwd, model, isSidechain, startsAt }: Setting,
  totals: ReturnType<typeof emptyTotals>,
  write: (line: object) => void,
) {
  const { between, chance, size, text } = random;
  let parentUuid: string | null = null;
  let time = startsAt;
  let context = 16_000;
  let turn = 0;

  function chain(line: object): void {
    const uuid = random.uuid();
    time += between(200, 5000);
    const timestamp = new Date(time).toISOString();
    write({ parentUuid, isSidechain, ...line, uuid, timestamp, cwd, sessionId: id, version: '2.1.358' });
    parentUuid = uuid;
  }

  const user = (content: unknown, more?: object) =>
    chain({ type: 'user', message: { role: 'user', content }, ...more });

  /** A line for each block. Only the last has the final output count. */
  function respond(blocks: object[], stop_reason: string): void {
    const head = { id: `msg_${random.hex(24)}`, type: 'message', role: 'assistant', model };
    const requestId = `req_${random.hex(24)}`;
    const [input, output, written] = [between(1, 10), between(50, 1500), between(100, 4000)];
    for (const block of blocks) {
      const isLast = block === blocks.at(-1);
      const usage = {
        input_tokens: input,
        output_tokens: isLast ? output : 1,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: context,
      };
      const message = { ...head, content: [block], stop_reason: isLast ? stop_reason : null, usage };
      chain({ type: 'assistant', requestId, message });
    }
    totals.responses++;
    totals.input_tokens += input;
    totals.output_tokens += output;
    totals.cache_write_tokens += written;
    totals.cache_read_tokens += context;
    context += written;
  }

  function inputFor(tool: string): object {
    const file_path = `${cwd}/src/module-${between(1, 80)}.ts`;
    if (tool === 'Bash') return { command: `npm test -- turn${turn}` };
    if (tool === 'Grep') return { pattern: 'retry' };
    if (tool === 'Edit') return { file_path, old_string: text(200), new_string: text(350) };
    return tool === 'Write' ? { file_path, content: text(size(1500, 30_000)) } : { file_path };
  }

  function useTool(): void {
    const name = random.oneOf(TOOLS);
    const call = { type: 'tool_use', id: `toolu_${random.hex(24)}`, name, input: inputFor(name) };
    const thinking = { type: 'thinking', thinking: text(size(400, 8000)), signature: random.hex(64) };
    const remark = { type: 'text', text: text(between(40, 300)) };
    respond([...[thinking, remark].filter(() => chance(0.45)), call], 'tool_use');

    const stdout = text(size(1200, 90_000));
    const data = chance(0.003) && Buffer.from(text(200_000)).toString('base64');
    const content = data ? [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }] : stdout;
    user([{ type: 'tool_result', tool_use_id: call.id, content }], { toolUseResult: { stdout, stderr: '' } });
    totals.tool_calls++;
  }

  function compact(): void {
    const logicalParentUuid = parentUuid;
    const compactMetadata = { trigger: 'auto', preTokens: context };
    parentUuid = null;
    context = 20_000;
    chain({ type: 'system', subtype: 'compact_boundary', logicalParentUuid, compactMetadata });
    user(`COMPACT_${turn}_START ${text(6000)} COMPACT_${turn}_END`, { isCompactSummary: true });
    totals.compactions++;
  }

  return {
    addTurn(): void {
      turn++;
      totals.prompts++;
      write({ type: 'queue-operation', operation: 'dequeue', sessionId: id });
      user(`PROMPT_${turn}_START ${text(between(60, 1200))} PROMPT_${turn}_END`, { permissionMode: 'default' });
      for (let calls = between(2, 16); calls > 0; calls--) useTool();
      respond([{ type: 'text', text: `ANSWER_${turn} ${text(between(200, 1500))}` }], 'end_turn');
      if (context > COMPACT_ABOVE) compact();
    },

    /** Stops it now, on a plan's limit that resets in an hour. */
    hitLimit(): void {
      time = Date.now() - 5000;
      const content = [{ type: 'text', text: "You've hit your 5-hour limit" }];
      const quotaLimits = { resetsAt: Math.floor(time / 1000) + 3600, rateLimitType: 'five_hour' };
      const message = { id: random.uuid(), role: 'assistant', model: '<synthetic>', content };
      chain({ type: 'assistant', isApiErrorMessage: true, error: 'rate_limit', quotaLimits, message });
    },
  };
}
