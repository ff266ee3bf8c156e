import type { Overview } from '../../../shared/api.ts';
import { mayAdminister } from '../../../shared/jobs/abilities.ts';
import { Loaded } from '../parts/loaded.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { useBridgeStatus } from '../relay/bridge.ts';
import { TokensPanel } from '../tokens/tokens-panel.tsx';
import './diagnostics.css';
import { Service } from './service.tsx';

export function DiagnosticsPage({ overview }: { overview: Overview }) {
  const resource = useBridgeStatus();
  return (
    <div class="page">
      <PageHead title="Diagnostics" about="Whether the relay can run jobs, and how applications reach it." />
      <Loaded from={resource}>
        {(status) => (
          <Tabs
            label="Diagnostics"
            panels={{
              Service: <Service status={status} overview={overview} reload={resource.reload} />,
              ...(mayAdminister(status.caller) && {
                'Application access': <TokensPanel status={status} overview={overview} />,
              }),
            }}
          />
        )}
      </Loaded>
    </div>
  );
}
