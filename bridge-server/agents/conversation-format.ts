import {
  ATTACHMENT_PLACEHOLDER,
  DROPPED,
  type Entry,
  isRecord,
  type Mark,
  type PlanTools,
  type StampedStep,
} from '../../shared/conversation/model.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Transcript, TransferRequest } from '../transfer/request.ts';

/** How one vendor stores a conversation. */
export interface ConversationFormat {
  name: string;
  /** Outlines the live branch, oldest first. */
  read(transcript: Transcript): Promise<Mark[]>;
  /** The lines of a new transcript. */
  write(steps: StampedStep[], request: TransferRequest): object[];
  /** Where the agent looks for that transcript. */
  destination(request: TransferRequest): string;
  planTools: PlanTools;
  /** Files of standing instructions. Of each inner list the agent reads the first that exists. */
  instructionFiles: {
    personal: string[][];
    project: string[][];
    /** Read only in a project that has none of the others. */
    fallback: string[][];
  };
}

// A transcript has tens of thousands of lines, of which few fields matter. A field of another type reads as missing.
export type Fields = Record<string, unknown>;
export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const TRANSCRIPT_MISSING = 'TRANSCRIPT_MISSING';

export function missingTranscript(what: string): Refusal {
  const hint = 'Restore the file, or start a new session on the other agent.';
  return new Refusal(TRANSCRIPT_MISSING, `${what} is missing or cannot be read.`, hint);
}

export function unknownShape(detail: string): Refusal {
  const message = `The transcript is in a format that this version of Bridgedeck does not know: ${detail}.`;
  return new Refusal('TRANSCRIPT_UNKNOWN_FORMAT', message, 'Update Bridgedeck, or continue on the same agent.');
}

/** A message's content as a list of blocks. */
export function blocksOf(content: unknown): Fields[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  if (Array.isArray(content)) return content.map(fieldsOf);
  throw unknownShape('a message has neither text nor blocks');
}

export const isAttachment = ({ type }: Fields) => /image|document|file|audio/.test(stringOf(type));

export function replyEntries(text: string): Entry[] {
  return /[^ \t\r\n]/.test(text) ? [{ kind: 'reply', text }] : [];
}

export function resultEntries(id: unknown, content: unknown, failed: boolean): Entry[] {
  const parts = blocksOf(content ?? '');
  const text = parts.map((part) => (isAttachment(part) ? ATTACHMENT_PLACEHOLDER : stringOf(part.text))).join('\n');
  return [
    { kind: 'result', id: stringOf(id), text, failed },
    ...parts.filter(isAttachment).map(() => DROPPED.attachment),
  ];
}
