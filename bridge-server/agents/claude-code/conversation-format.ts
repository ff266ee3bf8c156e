import type { ConversationFormat } from '../conversation-format.ts';
import { readConversation } from './conversation-reader.ts';
import { destinationOf, writeConversation } from './conversation-writer.ts';

export const claudeCodeFormat: ConversationFormat = {
  name: 'Claude Code',
  read: readConversation,
  write: writeConversation,
  destination: destinationOf,
  planTools: new Map([
    ['TodoWrite', 'latest'],
    ['ExitPlanMode', 'latest'],
    ['TaskCreate', 'all'],
    ['TaskUpdate', 'all'],
    ['AskUserQuestion', 'all'],
  ]),
  instructionFiles: {
    project: [['CLAUDE.md'], ['.claude/CLAUDE.md'], ['CLAUDE.local.md']],
    personal: [['CLAUDE.md']],
    fallback: [['AGENTS.md']],
  },
};
