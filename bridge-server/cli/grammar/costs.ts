export function addCostCommands(): void {}
