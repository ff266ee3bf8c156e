import type { Attribution, CostQuery, CostReport } from '../../shared/costs/report.ts';
import type { Adapter } from '../agents/adapter.ts';
import type { Route } from '../http/route.ts';
import type { FeatureParts } from '../jobs/feature-parts.ts';

export interface Costs {
  routes: Route[];
  /** Reads what is new in the agents' files first. */
  report(query: CostQuery): Promise<CostReport>;
  /** Replaces the earlier one. */
  attribute(attribution: Attribution): void;
}

export function startCosts(_parts: FeatureParts & { adapters: Adapter[] }): Costs {
  return { routes: [], report: () => Promise.reject(new Error('There is no ledger.')), attribute() {} };
}
