import { Download } from 'lucide-preact';
import { iso } from '../../../shared/time.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { CopyButton } from '../../../shared/ui/copy.tsx';
import { download } from '../../../shared/ui/download.ts';
import { Pending } from '../../../shared/ui/states.tsx';
import { PanelDialog } from '../parts/panel-dialog.tsx';
import { relay } from '../relay/client.ts';
import { useLive } from '../relay/live.ts';
import { incidentReport } from './incident-report.ts';
import './report.css';

async function writeReport(key: string) {
  const [detail, decisions] = await Promise.all([
    relay.session(key),
    relay.journal({ category: 'decision', session: key, limit: 500 }),
  ]);
  const now = iso(Date.now());
  return {
    markdown: incidentReport(detail, decisions, now),
    name: `incident-${now.slice(0, 19).replaceAll(':', '')}.md`,
  };
}

export function ReportDialog({ sessionKey }: { sessionKey: string }) {
  // No event rewrites it: what the person has read is what they copy.
  const { data, problem, reload } = useLive(
    () => writeReport(sessionKey),
    () => false,
  );
  const report = data.value;
  return (
    <PanelDialog title="Incident report">
      {report ? (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus. */}
          <pre tabIndex={0} class="report">
            {report.markdown}
          </pre>
          <div class="row">
            <CopyButton text={report.markdown} label="Copy Markdown" />
            <Button onPress={() => download(report.name, report.markdown)}>
              <Download />
              Download
            </Button>
          </div>
        </>
      ) : (
        <Pending problem={problem.value} onRetry={reload} />
      )}
    </PanelDialog>
  );
}
