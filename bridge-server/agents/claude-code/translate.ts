import { basename, dirname } from 'node:path';
import type { Observation } from '../../../shared/sessions/observe.ts';
import { label } from '../../../shared/text.ts';
import { type Translator, timeOf } from '../tail.ts';
import { taskIn } from '../task.ts';
import { classifyFailure } from './failure.ts';
import { type Line, type LineOf, parseLine, textOf } from './lines.ts';
import { credentialOfRoute } from './usage-billing.ts';

type Seen = Omit<Observation, 'at'>;

// Slash commands and `!` commands that the CLI answers itself.
const LOCAL_COMMAND = /^<(?:command-name|local-command-|bash-)/;
const INTERRUPTED = '[Request interrupted by user';

/** A line's `cwd` follows the agent's `cd`. The project folder is named after where the session began. */
export function startingDirectory(cwd: string, transcript: string): string {
  const folder = basename(dirname(transcript));
  const start = cwd.slice(0, folder.length);
  const isAncestor = /[\\/]/.test(cwd.charAt(folder.length));
  return isAncestor && start.replace(/[^a-zA-Z0-9]/g, '-') === folder ? start : cwd;
}

function fromUser(line: LineOf<'user'>, hasTask: boolean): Seen | undefined {
  const { content } = line.message;
  const text = textOf(content);
  if (text.startsWith(INTERRUPTED))
    return { signal: { is: 'idle' }, event: { kind: 'interrupted', summary: 'Interrupted' } };
  if (content.some((block) => block.type === 'tool_result')) return { signal: { is: 'working' } };
  if (line.isMeta || line.isCompactSummary || LOCAL_COMMAND.test(text)) return undefined;
  return {
    signal: { is: 'prompt' },
    facts: {
      ...((line.origin?.kind ?? 'human') === 'human' && taskIn(text, hasTask)),
      ...(line.permissionMode && { permission_mode: line.permissionMode }),
    },
    event: { kind: 'prompt', summary: label(text, 500) },
  };
}

function fromAssistant(line: LineOf<'assistant'>, at: string): Seen | undefined {
  const { content, model, usage, stop_reason } = line.message;
  const text = textOf(content);
  if (line.isApiErrorMessage) {
    const signal = classifyFailure({
      error: line.error,
      text,
      at,
      status: line.apiErrorStatus,
      quota: line.quotaLimits,
    });
    return { signal, event: { kind: 'failure', summary: signal.message, data: { failure: signal.reason } } };
  }
  // The CLI's own filler, such as "No response requested.", is no sign that a model works.
  if (model === '<synthetic>') return undefined;

  const tool = content.find((block) => block.type === 'tool_use');
  const final = !tool && (stop_reason === 'end_turn' || stop_reason === 'stop_sequence');
  const context_tokens = Object.values(usage ?? {}).reduce((sum, tokens = 0) => sum + tokens, 0);
  const seen: Seen = {
    signal: { is: 'answer', final },
    facts: { ...(model && { active_model: model }), ...(context_tokens && { context_tokens }) },
  };
  if (tool) {
    const subject = Object.values(tool.input ?? {}).find(Boolean);
    seen.event = { kind: 'tool_call', summary: label(subject ? `${tool.name}: ${subject}` : `${tool.name}`) };
  } else if (final && text) seen.event = { kind: 'turn_completed', summary: label(text, 500) };
  return seen;
}

function retrying(detail: string): Seen {
  return { signal: { is: 'retrying', detail }, event: { kind: 'retrying', summary: detail } };
}

function fromSystem(line: LineOf<'system'>): Seen | undefined {
  if (line.subtype === 'api_error') {
    const cause = line.error?.formatted ?? line.error?.status ?? 'no connection';
    return retrying(
      label(`Retry ${line.retryAttempt ?? 1}${line.maxRetries ? ` of ${line.maxRetries}` : ''}: ${cause}`),
    );
  }
  if (line.subtype !== 'compact_boundary') return undefined;
  const facts = { context_tokens: line.compactMetadata?.postTokens ?? null };
  return {
    facts,
    signal: { is: 'compacted' },
    event: { kind: 'compacted', summary: 'The conversation was compacted' },
  };
}

/** `accountPrefix` keeps apart the sign-ins of different config folders. */
export function transcriptTranslator(transcript: string, accountPrefix: string, hadTask: boolean): Translator {
  let hasTask = hadTask;
  let lastRequest: string | undefined;
  let retries = 0;
  let lastCwd: string | undefined;

  function fromRequest({ querySource = '', requestDigest, params }: LineOf<'api-request'>): Seen | undefined {
    // A failure's line names no model, so this is the only record of it when the first turn fails.
    if (!/^(?:repl_main_thread|sdk)/.test(querySource) || !params?.model) return undefined;
    // In the terminal interface, and after a 529, a retry leaves no error line: only the same request again.
    retries = requestDigest !== undefined && requestDigest === lastRequest ? retries + 1 : 0;
    lastRequest = requestDigest;
    return {
      facts: { active_model: params.model },
      ...(retries > 0 && retrying(`Retry ${retries}: the request failed`)),
    };
  }

  function see(line: Line, at: string): Seen | undefined {
    if (line.type === 'user' || line.type === 'assistant' || line.type === 'system') lastRequest = undefined;
    switch (line.type) {
      case 'user':
        return fromUser(line, hasTask);
      case 'assistant':
        return fromAssistant(line, at);
      case 'system':
        return fromSystem(line);
      case 'api-request':
        return fromRequest(line);
      case 'api-request-route': {
        const credential = credentialOfRoute(line.provider, line.credential);
        return credential ? { facts: { account: accountPrefix + credential, native: { credential } } } : undefined;
      }
      case 'permission-mode':
        return line.permissionMode ? { facts: { permission_mode: line.permissionMode } } : undefined;
      // Written as the process exits.
      case 'cost-state':
        return { signal: { is: 'exit' } };
    }
  }

  return (raw, fallbackTime) => {
    const line = parseLine(raw);
    // A subagent's lines, its failures included, are not the session's.
    if (!line || line.isSidechain) return undefined;
    const at = timeOf(line.timestamp, fallbackTime);
    const seen = see(line, at);
    if (!seen) return undefined;
    if (seen.facts?.task) hasTask = true;
    if (!line.cwd || line.cwd === lastCwd) return { at, ...seen };
    lastCwd = line.cwd;
    return { at, ...seen, facts: { ...seen.facts, workdir: startingDirectory(line.cwd, transcript) } };
  };
}
