import { Eye, PencilLine, Play } from 'lucide-preact';
import { useState } from 'preact/hooks';
import { problemOf } from '../../shared/client/connection.ts';
import type { Problem } from '../../shared/refusal.ts';
import { clip, visible } from '../../shared/text.ts';
import { asTyped, type FormField, formFields, formInput } from '../../shared/tools/schema-form.ts';
import { Badge } from '../../shared/ui/badge.tsx';
import { CopyButton } from '../../shared/ui/copy.tsx';
import { ProblemNotice } from '../../shared/ui/notice.tsx';
import { callTool, type PageTool } from './page-tools.ts';
import './tool-form.css';

const SHOWN_CHARACTERS = 20_000;

type Call = { is: 'running' } | { is: 'refused'; problem: Problem } | { is: 'answered'; text: string; ms: number };

export function ToolBadge({ tool: { annotations } }: { tool: PageTool }) {
  if (annotations?.readOnlyHint) return <Badge icon={Eye}>Read-only</Badge>;
  return (
    <Badge tone="warning" icon={PencilLine}>
      {annotations?.consequentialHint ? 'Consequential' : 'May write'}
    </Badge>
  );
}

function Input({ field: { name, kind, required, choices, placeholder, description } }: { field: FormField }) {
  const common = { name: `input:${name}`, required };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each branch is one.
    <label class="field">
      <span>
        <code>{visible(name)}</code> {required && <span class="faint">required</span>}
        {kind === 'json' && <span class="faint"> JSON</span>}
      </span>
      {kind === 'choice' ? (
        <select {...common}>
          <option value="">{placeholder && `Default: ${placeholder}`}</option>
          {choices.map((choice, index) => (
            <option key={index} value={index}>
              {visible(asTyped(choice))}
            </option>
          ))}
        </select>
      ) : kind === 'number' || kind === 'integer' ? (
        <input {...common} type="number" step={kind === 'integer' ? 1 : 'any'} placeholder={placeholder} />
      ) : (
        <input {...common} placeholder={placeholder} autocomplete="off" spellcheck={false} />
      )}
      {description && <small class="faint">{visible(description)}</small>}
    </label>
  );
}

function indented(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

function Result({ text, ms }: { text: string; ms: number }) {
  return (
    <div class="tool-result" role="status">
      <header class="row faint">
        Answered in {Math.round(ms)} ms
        <CopyButton text={text} label="Copy the result" iconOnly />
      </header>
      <pre>{visible(clip(indented(text), SHOWN_CHARACTERS))}</pre>
    </div>
  );
}

/** Calls one of a page's tools by hand. One that may write runs only after the person has ticked that it may. */
export function ToolForm({ tabId, tool }: { tabId: number; tool: PageTool }) {
  const [call, setCall] = useState<Call>();
  const fields = formFields(tool.inputSchema);

  async function submit(form: FormData) {
    if (call?.is === 'running') return;
    setCall({ is: 'running' });
    try {
      const input = formInput(fields, (name) => String(form.get(`input:${name}`) ?? ''));
      const start = performance.now();
      const text = await callTool(tabId, tool.name, input, form.has('writes') ? 'writes' : 'reads');
      setCall({ is: 'answered', text, ms: performance.now() - start });
    } catch (error) {
      setCall({ is: 'refused', problem: problemOf(error) });
    }
  }

  return (
    <form
      class="tool-form"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      <p class="muted">{visible(tool.description)}</p>
      {fields.length > 0 && (
        <div class="tool-inputs">
          {fields.map((field) => (
            <Input key={field.name} field={field} />
          ))}
        </div>
      )}
      <div class="row wrap">
        {!tool.annotations?.readOnlyHint && (
          <label class="row muted">
            <input type="checkbox" name="writes" required />
            Let it change things on this site
          </label>
        )}
        <button type="submit" class="button primary" aria-disabled={call?.is === 'running'}>
          <Play />
          Call
        </button>
      </div>
      {call?.is === 'refused' && <ProblemNotice problem={call.problem} />}
      {call?.is === 'answered' && <Result {...call} />}
    </form>
  );
}
