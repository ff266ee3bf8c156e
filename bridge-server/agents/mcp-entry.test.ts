import { expect, test } from 'vitest';
import { faultOfEntry } from './mcp-entry.ts';

test.each([
  [process.execPath, import.meta.filename, null],
  ['/old/node', import.meta.filename, 'Its MCP server cannot start, as /old/node is gone.'],
  [process.execPath, '/old/bridgedeck.js', 'Its MCP server cannot start, as /old/bridgedeck.js is gone.'],
])('an entry is dead once Node or the package has moved: %#', (command, script, fault) => {
  expect(faultOfEntry({ bridgedeck: { command, args: [script, 'mcp', '--agent', 'codex'] } }, 'codex')).toBe(fault);
});
