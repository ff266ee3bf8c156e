export function addDeckCommands(): void {}
