export function addUpkeepCommands(): void {}
