import type { Answer, ChatMessage, CompletionRequest, FunctionCall } from '../../../shared/jobs/completion.ts';
import { visible } from '../../../shared/text.ts';
import { Badge } from '../../../shared/ui/badge.tsx';
import { Facts } from '../parts/facts.tsx';
import { Panel } from '../parts/panel.tsx';
import { TextPreview } from './code-block.tsx';
import { Message } from './message.tsx';

const ENDINGS: Record<Answer['finish_reason'], string> = {
  stop: 'With its answer',
  length: 'At the token limit',
  tool_calls: 'With function calls, which the application runs',
};

function blocksOf(calls: FunctionCall[]) {
  return calls.map((call) => (
    <TextPreview key={call.id} title={`Call of ${visible(call.name)}`} text={call.arguments} />
  ));
}

function Turn({ message }: { message: ChatMessage }) {
  switch (message.role) {
    case 'user': {
      const images = message.images.map(({ media_type }, place) => <Badge key={place}>{media_type}</Badge>);
      return <Message from="User" text={message.text} aside={images} given />;
    }
    case 'assistant':
      return (
        <Message from="Assistant" text={message.text} given>
          {blocksOf(message.calls)}
        </Message>
      );
    case 'tool':
      return <Message from={`Result of ${message.call_id}`} text={message.text} given />;
  }
}

export function CompletionMessages({ request, result }: { request: CompletionRequest | null; result: Answer | null }) {
  return (
    <>
      {!request && <li class="muted">The request is past its retention, so its messages are gone.</li>}
      {request?.system && <Message from="System" text={request.system} given />}
      {request?.messages.map((message, place) => (
        <Turn key={place} message={message} />
      ))}
      {result && (
        <Message from="Answer" text={result.text}>
          {blocksOf(result.calls)}
        </Message>
      )}
    </>
  );
}

export function CompletionUsage({ answer: { usage, finish_reason } }: { answer: Answer }) {
  const tokens = usage && {
    'Input tokens': usage.input_tokens.toLocaleString(),
    'Read from cache': usage.cache_read_tokens.toLocaleString(),
    'Written to cache': usage.cache_write_tokens.toLocaleString(),
    'Output tokens': usage.output_tokens.toLocaleString(),
  };
  return (
    <Panel title="Usage">
      <Facts of={{ Ended: ENDINGS[finish_reason], ...(tokens ?? { Tokens: 'The provider reported none' }) }} />
    </Panel>
  );
}
