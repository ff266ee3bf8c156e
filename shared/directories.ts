const withSlash = (path: string) => path.replaceAll('\\', '/').replace(/\/?$/, '/');

/** Whether a path, from any system, is `directory` or lies below it. */
export function isWithin(path: string | null, directory: string): boolean {
  return path !== null && withSlash(path).startsWith(withSlash(directory));
}
