/** Vendors name one model with and without a window marker (`[1m]`) or a release date (`-20251001`). */
function stem(model: string): string {
  return model.replace(/\[\w+\]$/, '').replace(/-\d{8}$/, '');
}

export function sameModel(a: string | null, b: string | null): boolean {
  return a === b || (a !== null && b !== null && stem(a) === stem(b));
}
