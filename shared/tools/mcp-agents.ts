/** Who `bridgedeck mcp` may say it serves, which is how the journal names the caller. */
export const MCP_AGENTS = ['claude-code', 'codex', 'agent'] as const;
export type McpAgent = (typeof MCP_AGENTS)[number];
