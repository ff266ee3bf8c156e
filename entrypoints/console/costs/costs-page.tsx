import '../../../shared/jitless.ts';
import type { Overview } from '../../../shared/api.ts';
import { lazy } from '../parts/lazy.tsx';
import { PageHead } from '../parts/page-head.tsx';
import { Tabs } from '../parts/tabs.tsx';
import './costs.css';
import { Ledger } from './ledger.tsx';

const Bills = lazy(async () => (await import('./bills.tsx')).Bills);
const PerUser = lazy(async () => (await import('./per-user.tsx')).PerUser);

export function CostsPage({ overview }: { overview: Overview }) {
  return (
    <div class="page">
      <PageHead title="Costs" about="What you paid, kept apart from what a plan's tokens would have cost." />
      <Tabs
        label="Costs"
        panels={{
          Ledger: <Ledger overview={overview} />,
          Bills: <Bills overview={overview} />,
          'Per user': <PerUser />,
        }}
      />
    </div>
  );
}
