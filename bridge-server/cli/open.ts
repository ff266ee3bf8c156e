import { messageOf } from '../../shared/text.ts';
import { connectToRelay } from './client.ts';
import { answer, type Common, warn } from './output.ts';

export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url).catch((error) => warn(`Cannot open a browser (${messageOf(error)}). Open the link yourself.`));
}

export async function openConsole(common: Common, flags: { print?: boolean }): Promise<void> {
  const { url } = await connectToRelay(common.paths).post<{ url: string }>('links');
  // Printed either way, as there may be no browser to open.
  answer(common, { url }, url);
  if (!flags.print) await openInBrowser(url);
}
