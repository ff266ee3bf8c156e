import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { relay } from '../relay/client.ts';
import { useLive } from '../relay/live.ts';

export function ExtensionGuide() {
  const { data, problem } = useLive(relay.extension, () => false);
  return (
    <section class="card" aria-label="Pair the extension">
      <header class="card-head">
        <h2>Pair the extension</h2>
      </header>
      <div class="card-body">
        <p class="muted">It tells you of a stuck session with no console open, and approves from its popup.</p>
        {problem.value && <ProblemNotice problem={problem.value} />}
        {data.value && (
          <ol class="guide">
            <li>
              Open <code>chrome://extensions</code> and turn on <strong>Developer mode</strong>.
            </li>
            <li>
              Press <strong>Load unpacked</strong> and choose this folder:
              <CopyableCommand command={data.value.folder} label="Copy path" />
            </li>
            <li>
              Open its popup and pair it with port <strong>{data.value.port}</strong>. Approve in the terminal if the
              codes match.
            </li>
          </ol>
        )}
      </div>
    </section>
  );
}
