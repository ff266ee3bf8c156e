import type { Mark } from '../../../shared/conversation/model.ts';
import type { Transcript } from '../../transfer/request.ts';
import { type Fields, fieldsOf, stringOf, unknownShape } from '../conversation-format.ts';
import { outline, rewound } from '../conversation-outline.ts';
import { entriesOf } from './conversation-entries.ts';

/** A line of the transcript's tree. */
interface Link {
  parent: Link | undefined;
  /** The blocks of one response are separate lines that share this id. */
  response: string;
  marks: Mark[];
  /** On a compaction's boundary: the first of the earlier lines that it left in the context. */
  firstPreserved: Link | undefined;
}

function chainTo(leaf: Link | undefined): Set<Link> {
  const chain = new Set<Link>();
  for (let link = leaf; link; link = link.parent) chain.add(link);
  return chain;
}

/** Parallel tool calls fork the tree: each result hangs from its own call, and the chain runs through only one. */
function liveLinks(links: Link[]): Set<Link> {
  const live = chainTo(links.findLast(({ marks }) => marks.length));
  const responses = new Set(live.values().map(({ response }) => response));
  for (const link of links) {
    const answersLiveCall = link.parent && live.has(link.parent) && link.marks.some(({ kind }) => kind === 'result');
    if (answersLiveCall || (link.response && responses.has(link.response))) live.add(link);
  }
  return live;
}

/** A summary stands only for what its compaction did not preserve, so it moves to before the rest. */
function placeSummaries(live: Set<Link>): void {
  for (const link of live) {
    const first = link.parent?.firstPreserved;
    if (first && live.has(first) && link.marks[0]?.kind === 'summary') first.marks.unshift(...link.marks.splice(0));
  }
}

export async function readConversation({ path }: Transcript): Promise<Mark[]> {
  const byUuid = new Map<unknown, Link>();
  const unreadable: Mark[] = [];
  let previous: Link | undefined;
  /** Typed during the last turn, which stopped before the model was given it. */
  let queued: Mark[] = [];

  function parentOf(line: Fields): Link | undefined {
    const isBoundary = line.subtype === 'compact_boundary';
    if (line.parentUuid === null && !isBoundary) return undefined;
    // If the parent's line was damaged, the one before it is the nearest thing.
    return byUuid.get(line.parentUuid ?? line.logicalParentUuid) ?? previous;
  }

  function visit(line: Fields, marks: Mark[]): void {
    if (line.type === undefined) unreadable.push(...marks);
    else if (line.type === 'queue-operation') queued = line.operation === 'enqueue' ? [...queued, ...marks] : [];
    else if (typeof line.uuid !== 'string') {
      if (line.type !== 'attachment' && marks.length) throw unknownShape('a message has no uuid');
    } else if (!line.isSidechain && !byUuid.has(line.uuid)) {
      if (marks.some(({ kind }) => kind === 'prompt')) queued = [];
      const firstPreserved = byUuid.get(fieldsOf(fieldsOf(line.compactMetadata).preservedSegment).headUuid);
      previous = { parent: parentOf(line), response: stringOf(fieldsOf(line.message).id), marks, firstPreserved };
      byUuid.set(line.uuid, previous);
    }
  }

  await outline(path, { entriesOf, visit });
  const links = [...byUuid.values()];
  const live = liveLinks(links);
  placeSummaries(live);
  return [...unreadable, ...links.flatMap((link) => (live.has(link) ? link.marks : rewound(link.marks))), ...queued];
}
