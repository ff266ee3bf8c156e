import { Plus, Workflow } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { mayAdminister } from '../../../shared/jobs/abilities.ts';
import type { BridgeStatus } from '../../../shared/jobs/api.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { Empty } from '../../../shared/ui/states.tsx';
import { mayUseWorkflows } from '../../../shared/workflows/abilities.ts';
import type { Template } from '../../../shared/workflows/template.ts';
import { lazy } from '../parts/lazy.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { askBridge, useBridgeStatus } from '../relay/bridge.ts';
import { useLive } from '../relay/live.ts';
import { RunList } from './run-list.tsx';
import { StartRun } from './start-run.tsx';
import { TemplateCard } from './template-card.tsx';
import './workflows.css';

const TemplateEditor = lazy(async () => (await import('./template-editor.tsx')).TemplateEditor);

interface Props {
  overview: Overview;
  status: BridgeStatus;
}

function Templates({ overview, status }: Props) {
  const saved = useLive(
    () => askBridge<{ templates: Template[] }>('admin/templates'),
    ({ category, kind }) => category === 'decision' && kind.startsWith('template_'),
  );
  const [picked, setPicked] = useState('');
  const [editing, setEditing] = useState<{ template?: Template }>();
  const mayEdit = mayAdminister(status.caller);
  const add = mayEdit && (
    <Button onPress={() => setEditing({})}>
      <Plus />
      New template
    </Button>
  );

  function onSaved(id: string) {
    setPicked(id);
    setEditing(undefined);
  }

  return (
    <Loaded from={saved}>
      {({ templates }) => {
        const template = templates.find(({ id }) => id === picked) ?? templates[0];
        return (
          <div class="stack">
            {template ? (
              <TemplateCard
                key={template.id}
                {...{ template, templates, overview, add }}
                onPick={setPicked}
                onEdit={mayEdit ? () => setEditing({ template }) : undefined}
              >
                <StartRun template={template} caller={status.caller} overview={overview} />
              </TemplateCard>
            ) : (
              <Empty icon={Workflow} title="No templates yet">
                <p>A template is a list of prompts, each of which can quote an input or an earlier answer.</p>
                {add}
                <CopyableCommand command={`${overview.command} workflow save FILE`} />
              </Empty>
            )}
            {editing && (
              <TemplateEditor
                {...{ ...editing, overview, onSaved }}
                taken={templates.map(({ id }) => id)}
                profiles={status.profiles.map(({ name }) => name)}
                onClose={() => setEditing(undefined)}
              />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

export function WorkflowsPage({ overview }: { overview: Overview }) {
  return (
    <div class="page">
      <PageHead title="Workflows" about="Several prompts as one run. Each step is a job, so it outlasts a limit." />
      <Loaded from={useBridgeStatus()}>
        {(status) => (
          <div class="workflows">
            {mayUseWorkflows(status.caller) && <Templates overview={overview} status={status} />}
            <RunList overview={overview} mayControl={mayUseWorkflows(status.caller)} />
          </div>
        )}
      </Loaded>
    </div>
  );
}
