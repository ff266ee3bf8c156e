/** What a hook prints to refuse a prompt or a tool. Claude Code and Codex take the same words. */
export function refusalFor(event: string, reason: string): object | null {
  if (event === 'UserPromptSubmit') return { decision: 'block', reason };
  if (event !== 'PreToolUse') return null;
  return { hookSpecificOutput: { hookEventName: event, permissionDecision: 'deny', permissionDecisionReason: reason } };
}
