import { connectToRelay, isFailure } from './client.ts';
import { type Common, printJson, warn } from './output.ts';

export async function tool({ paths }: Common, name: string, input: string): Promise<void> {
  const result = await connectToRelay(paths).send<object>('POST', `tools/${encodeURIComponent(name)}`, input);
  printJson(result);
  if (!isFailure(result)) return;
  warn(`${result.error.message} ${result.error.hint}`);
  process.exitCode = 1;
}
