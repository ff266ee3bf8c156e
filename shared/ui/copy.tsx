import { Check, Copy, X } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { visible } from '../text.ts';
import { SECOND } from '../time.ts';
import { Button } from './button.tsx';

const ICONS = { ready: Copy, copied: Check, refused: X };

interface Props {
  text: string;
  label: string;
  iconOnly?: boolean;
}

export function CopyButton({ text, label, iconOnly = false }: Props) {
  const [state, setState] = useState<keyof typeof ICONS>('ready');
  useEffect(() => {
    if (state === 'ready') return;
    const timer = setTimeout(() => setState('ready'), 2 * SECOND);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setState('copied');
    } catch {
      setState('refused');
    }
  }

  const Icon = ICONS[state];
  const name = { ready: label, copied: 'Copied', refused: 'The browser refused to copy' }[state];
  return (
    <Button look={iconOnly ? 'quiet' : 'plain'} label={name} onPress={copy}>
      <Icon />
      {!iconOnly && label}
    </Button>
  );
}

export function CopyableCommand({ command, label = 'Copy command' }: { command: string; label?: string }) {
  return (
    <div class="command">
      <code>{visible(command)}</code>
      <CopyButton text={command} label={label} iconOnly />
    </div>
  );
}
