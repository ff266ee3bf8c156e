import { visible } from '../../../shared/text.ts';

/** Text in which backticks set off a command. Nothing else in it is markup. */
export function Prose({ text }: { text: string }) {
  const parts = visible(text).split(/`([^`\n]+)`/);
  return <p class="prose">{parts.map((part, place) => (place % 2 ? <code>{part}</code> : part))}</p>;
}
