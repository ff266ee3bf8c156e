import { signal } from '@preact/signals';
import { Wrench } from 'lucide-preact';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Button } from '../../../shared/ui/button.tsx';
import { sessionHref } from '../../../shared/ui/console-links.ts';
import { go } from '../../console/route.ts';
import type { Host } from '../host/host.ts';
import { SESSION_KEY, STEPS } from './steps.ts';
import { type Exchange, startTour, type Tour } from './tour.ts';

/** It outlives hiding the guide. */
const latest = signal<Tour>();

function Call({ exchange: { tool, input, result, refused, outcome } }: { exchange: Exchange }) {
  return (
    <section class="demo-screen demo-call" aria-label="Tool call">
      <header>
        <Wrench />
        <code class="truncate">{tool}</code>
        <Badge tone={refused ? 'danger' : 'good'}>{outcome}</Badge>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <div class="demo-output" tabIndex={0}>
        <pre class="faint">{JSON.stringify(input)}</pre>
        <pre>{JSON.stringify(result, null, 2)}</pre>
      </div>
    </section>
  );
}

function Introduction({ onStart }: { onStart(): unknown }) {
  return (
    <section class="demo-guide" aria-label="Walkthrough">
      <h2>See what a browser agent would do</h2>
      <p class="muted">
        {!document.modelContext && 'This browser has no WebMCP. '}The guide calls the page's seven tools, one step at a
        time, to move a session off its rate limit. It starts by resetting the demo.
      </p>
      <Button look="primary" onPress={onStart}>
        Start
      </Button>
    </section>
  );
}

function CurrentStep({ tour, onStart }: { tour: Tour; onStart(): unknown }) {
  const { index, exchange } = tour.progress.value;
  const [step, next] = [STEPS[index], STEPS[index + 1]];
  if (!step) return null;
  const strayed = exchange && exchange.outcome !== step.expects;
  return (
    <>
      <section class="demo-guide" aria-label="Walkthrough">
        <h2>
          {step.title}{' '}
          <small class="faint">
            {index + 1} of {STEPS.length}
          </small>
        </h2>
        <p class="muted" role="status">
          {strayed ? `This step expects ${step.expects}, but the tool answered ${exchange.outcome}.` : step.says}
        </p>
        <div class="row wrap">
          {(next || strayed) && (
            <Button look="primary" disabled={!exchange} onPress={() => tour.run(strayed ? index : index + 1)}>
              {strayed ? 'Try again' : 'Next'}
            </Button>
          )}
          <Button look={next ? 'quiet' : 'plain'} onPress={onStart}>
            Start over
          </Button>
        </div>
      </section>
      {exchange ? <Call key={index} exchange={exchange} /> : <div class="demo-screen demo-call" />}
    </>
  );
}

export function Walkthrough({ host }: { host: Host }) {
  async function start() {
    await host.reset();
    go(sessionHref(SESSION_KEY));
    latest.value = startTour(host.seededAt.value);
    await latest.value.run(0);
  }
  const tour = latest.value;
  // A reset takes away the handoff that the tour was working on.
  if (tour?.seededAt !== host.seededAt.value) return <Introduction onStart={start} />;
  return <CurrentStep tour={tour} onStart={start} />;
}
