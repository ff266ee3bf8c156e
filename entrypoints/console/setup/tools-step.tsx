import { useState } from 'preact/hooks';
import { modelId } from '../../../shared/jobs/api.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Options } from '../parts/options.tsx';
import type { SetupProps } from './setup-page.tsx';

interface Guide {
  value: string;
  name: string;
  about: string;
  steps: [words: string, toCopy?: string][];
}

function guidesFor({ status, overview: { command } }: SetupProps, profile: string): Guide[] {
  const agentGuide = (value: string, name: string): Guide => ({
    value,
    name,
    about: 'On this machine. It needs no token.',
    steps: [
      [`Connect ${name} to the relay`, `${command} connect ${value}`],
      ['It can then queue a job, as you can', `${command} job run "Fix the failing test" --profile ${profile}`],
    ],
  });
  const token: Guide['steps'][number] = [
    'Create a token for it alone',
    `${command} token create my-app --scope read,submit`,
  ];
  return [
    agentGuide('claude-code', 'Claude Code'),
    agentGuide('codex', 'Codex'),
    {
      value: 'http',
      name: 'An HTTP application',
      about: "Anything that speaks OpenAI's chat completions.",
      steps: [
        token,
        ['Give it the token as its API key, and this base URL', status.base_url],
        ['Its model is', modelId(profile)],
      ],
    },
    {
      value: 'chatgpt',
      name: 'ChatGPT',
      about: 'It cannot reach this machine by itself, and this page does not connect it.',
      steps: [
        ['Run an HTTPS gateway of your own to the relay, with a sign-in that your ChatGPT workspace supports.'],
        ["Add the gateway's host to allowed_hosts in the relay's config.json, and restart the relay."],
        token,
      ],
    },
  ];
}

export function ToolsStep({ profile, ...props }: SetupProps & { profile: string }) {
  const [chosen, setChosen] = useState('http');
  const guides = guidesFor(props, profile);
  return (
    <>
      <Options label="What will send the work?" options={guides} value={chosen} onPick={setChosen} />
      {guides
        .find(({ value }) => value === chosen)
        ?.steps.map(([words, toCopy], place) => (
          <div key={words} class="field">
            <p>
              {place + 1}. {words}
            </p>
            {toCopy && <CopyableCommand command={toCopy} label="Copy" />}
          </div>
        ))}
    </>
  );
}
