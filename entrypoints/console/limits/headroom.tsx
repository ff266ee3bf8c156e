import type { Overview } from '../../../shared/api.ts';
import { payerParts } from '../../../shared/sessions/cooldown.ts';
import type { Meter } from '../../../shared/sessions/headroom.ts';
import { visible } from '../../../shared/text.ts';
import { CopyableCommand } from '../../../shared/ui/copy.tsx';
import { agentName, sentenceCase } from '../../../shared/ui/format.ts';
import { metersByAccount, UsageMeter } from '../../../shared/ui/meters.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';

function Account({ meters, overview }: { meters: [Meter, ...Meter[]]; overview: Overview }) {
  const [{ source, payer }] = meters;
  const { provider, account } = payerParts(payer);
  return (
    <section class="card">
      <header class="card-head">
        <h3>{agentName(overview.sources, source)}</h3>
        <span class="truncate faint">{visible([provider, account].filter(Boolean).join(' · '))}</span>
      </header>
      <div class="card-body">
        {meters.map((meter) => (
          <div key={meter.name} class="limit">
            <UsageMeter meter={meter} label={`${sentenceCase(meter.name)} limit`} />
            <p class="faint">
              <span>
                {meter.resets_at ? (
                  <>
                    Resets <RelativeTime at={meter.resets_at} />
                  </>
                ) : (
                  'No reset time is known'
                )}
              </span>
              <span>
                Read <RelativeTime at={meter.read_at} />
              </span>
            </p>
          </div>
        ))}
      </div>
    </section>
  );
}

/** Claude Code tells only its status line how much of the plan is used. */
function ClaudeCodeHint({ overview: { sources, meters } }: { overview: Overview }) {
  const claude = sources.find(({ source }) => source === 'claude-code');
  if (!claude || meters.some(({ source }) => source === claude.source)) return null;
  return (
    <section class="card">
      <header class="card-head">
        <h3>{claude.name}</h3>
        <span class="faint">No reading yet</span>
      </header>
      <div class="card-body">
        <p class="muted">
          {claude.connected
            ? 'It is connected. A reading comes with the next answer in an interactive session on a plan.'
            : 'It reports its limits through its status line. Connecting it supplies them, and keeps your own status line.'}
        </p>
        {!claude.connected && claude.connect_command && <CopyableCommand command={claude.connect_command} />}
      </div>
    </section>
  );
}

export function Headroom({ overview }: { overview: Overview }) {
  return (
    <section class="stack" aria-label="Headroom">
      <header>
        <h2>Headroom</h2>
        <p class="muted">What each account has used, as its agent last reported. You are notified at 80% and 95%.</p>
      </header>
      <div class="accounts">
        {metersByAccount(overview.meters).map((meters) => (
          <Account key={meters[0].payer} meters={meters} overview={overview} />
        ))}
        <ClaudeCodeHint overview={overview} />
      </div>
    </section>
  );
}
