import { checkTool } from '../../shared/smoke/tool-lint.ts';
import { iso } from '../../shared/time.ts';
import { download } from '../../shared/ui/download.ts';
import type { PageTool } from '../extension/page-tools.ts';
import type { TimedResult } from './scenario.ts';

export function downloadReport(url: string, listed: PageTool[], scenario: TimedResult[]): void {
  const tools = listed.map((tool) => ({ ...tool, checks: checkTool(tool) }));
  const passed = [...tools.flatMap(({ checks }) => checks), ...scenario].every(({ problem }) => problem === null);
  // A query or a fragment can hold a secret, and a report is made to be passed on.
  const { origin, pathname, hostname } = new URL(url);
  const report = {
    page: origin + pathname,
    at: iso(Date.now()),
    browser: navigator.userAgent,
    passed,
    tools,
    scenario,
  };

  download(`webmcp-${hostname}.json`, JSON.stringify(report, null, 2));
}
