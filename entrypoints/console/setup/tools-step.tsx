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
    about: 'On this machine, over MCP. It needs no token.',
    steps: [
      [`Add the hooks and the MCP server to ${name}`, `${command} connect ${value}`],
      [`Start ${name} in any repository. It can read that project's brief, report its work and ask you for decisions.`],
      [
        'From its shell it can also queue a job, as you can',
        `${command} job run "Fix the failing test" --profile ${profile}`,
      ],
    ],
  });
  const tokenWith = (scopes: string): Guide['steps'][number] => [
    'Create a token for it alone',
    `${command} token create my-app --scope ${scopes}`,
  ];
  return [
    agentGuide('claude-code', 'Claude Code'),
    agentGuide('codex', 'Codex'),
    {
      value: 'mcp',
      name: 'Another MCP client',
      about: "It sees the tools that its token's scopes allow.",
      steps: [
        tokenWith(`read,submit,report --profile ${profile}`),
        ['Add this server, with the header "Authorization: Bearer TOKEN"', new URL('/mcp', status.base_url).href],
        ['Or have it start this command, with the token in BRIDGEDECK_TOKEN', `${command} mcp`],
      ],
    },
    {
      value: 'http',
      name: 'An HTTP application',
      about: "Anything that speaks OpenAI's chat completions.",
      steps: [
        tokenWith('read,submit'),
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
        tokenWith(`read,submit --profile ${profile}`),
        ['Add a connector for the path /mcp on your gateway, which must send the token on as a bearer token.'],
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
