import { ChartColumn, Square } from 'lucide-preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Overview } from '../../../shared/api.ts';
import { visible } from '../../../shared/text.ts';
import { Button } from '../../../shared/ui/button.tsx';
import { runsOnApproval } from '../../../shared/ui/decision-words.ts';
import { ProblemNotice } from '../../../shared/ui/notice.tsx';
import { Prose } from '../parts/prose.tsx';
import type { Say } from '../widgets/widget-list.tsx';
import { ActionStanding, useActionEvents } from './action-standing.tsx';
import { Composer } from './composer.tsx';
import type { Chat, Unanswered } from './use-chat.ts';

const EXAMPLES = ['tasks p0', 'costs by model', 'help'];

/** The end of the log stays in view as it grows, unless the person has scrolled back. */
function useFollowedEnd() {
  const log = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const toEnd = () => log.current?.scrollTo({ top: log.current.scrollHeight });
  useLayoutEffect(() => {
    const element = log.current;
    if (!element?.firstElementChild) return;
    const observer = new ResizeObserver(() => isAtEnd.current && toEnd());
    observer.observe(element);
    observer.observe(element.firstElementChild);
    let lastTop = 0;
    element.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = element;
      if (scrollHeight - scrollTop - clientHeight < 24) isAtEnd.current = true;
      else if (scrollTop < lastTop) isAtEnd.current = false;
      lastTop = scrollTop;
    };
    return () => observer.disconnect();
  }, []);
  return { log, toEnd };
}

function Waiting({ line: { text, problem, stop }, onSay }: { line: Unanswered; onSay: Say }) {
  return (
    <div class="turn">
      <p class="said">{visible(text)}</p>
      {problem ? (
        <>
          {problem.code === 'CANCELLED' ? <p class="muted">{problem.message}</p> : <ProblemNotice problem={problem} />}
          <Button onPress={() => onSay(text)}>Ask again</Button>
        </>
      ) : (
        <div class="working row">
          <span class="muted">Working on it…</span>
          <Button look="quiet" onPress={stop}>
            <Square />
            Stop
          </Button>
        </div>
      )}
    </div>
  );
}

function Welcome({ onSay }: { onSay: Say }) {
  return (
    <div class="turn">
      <p class="muted">
        A filter is answered at once. A question goes to your own Claude Code or Codex, which picks the charts; every
        number comes from the relay.
      </p>
      <div class="chips row wrap">
        {EXAMPLES.map((line) => (
          <button key={line} type="button" onClick={() => onSay(line)}>
            {line}
          </button>
        ))}
      </div>
    </div>
  );
}

interface Props {
  chat: Chat;
  overview: Overview;
  onRedraw(plan: unknown): unknown;
}

export function ChatPane({ chat, overview, onRedraw }: Props) {
  const turns = chat.turns.data.value;
  const events = useActionEvents();
  const { log, toEnd } = useFollowedEnd();
  // A turn's event can come before its reply does.
  const unanswered = chat.unanswered.value.filter(
    ({ text, after }) => !turns?.some((turn) => turn.id > after && turn.text === text),
  );
  useLayoutEffect(() => {
    if (unanswered.length) toEnd();
  }, [unanswered.at(-1)?.id]);

  // What an agent asked for stays here after it is decided, to show how it ended.
  const seen = useMemo(() => new Set<string>(), []);
  for (const { id, kind } of overview.actions) if (runsOnApproval(kind)) seen.add(id);
  const askedElsewhere = [...seen].filter((id) => !turns?.some(({ approval }) => approval?.action_id === id));

  return (
    <section class="card chat" aria-label="Chat">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard scrolls only what it can focus. */}
      <div ref={log} class="chat-log" role="log" aria-label="Turns" tabIndex={0}>
        <div>
          {turns?.length === 0 && !unanswered.length && <Welcome onSay={chat.say} />}
          {turns?.map(({ id, text, messages, view, approval }) => (
            <div key={id} class="turn">
              <p class="said">{visible(text)}</p>
              {messages.map((message) => (
                <Prose text={message} />
              ))}
              {view && (
                <Button onPress={() => onRedraw(view.plan)}>
                  <ChartColumn />
                  <span class="truncate">{visible(view.title)}</span>
                </Button>
              )}
              {approval && turns.findLast((turn) => turn.approval?.action_id === approval.action_id)?.id === id && (
                <ActionStanding id={approval.action_id} events={events} overview={overview} />
              )}
            </div>
          ))}
          {askedElsewhere.map((id) => (
            <ActionStanding key={id} id={id} events={events} overview={overview} />
          ))}
          {unanswered.map((line) => (
            <Waiting key={line.id} line={line} onSay={chat.say} />
          ))}
          {chat.turns.problem.value && <ProblemNotice problem={chat.turns.problem.value} />}
        </div>
      </div>
      <Composer last={(unanswered.at(-1) ?? turns?.at(-1))?.text} onSay={chat.say} />
    </section>
  );
}
