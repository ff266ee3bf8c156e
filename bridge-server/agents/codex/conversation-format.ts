import type { ConversationFormat } from '../conversation-format.ts';
import { readConversation } from './conversation-reader.ts';
import { destinationOf, writeConversation } from './conversation-writer.ts';

const AGENTS_FILES = [['AGENTS.override.md', 'AGENTS.md']];

export const codexFormat: ConversationFormat = {
  name: 'Codex',
  read: readConversation,
  write: writeConversation,
  destination: destinationOf,
  planTools: new Map([
    ['update_plan', 'latest'],
    ['request_user_input', 'all'],
  ]),
  instructionFiles: { project: AGENTS_FILES, personal: AGENTS_FILES, fallback: [] },
};
