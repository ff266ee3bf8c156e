import { createHash, randomUUID } from 'node:crypto';
import { constants, createReadStream, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { copyFile, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Continuation } from '../../shared/handoffs/handoff.ts';
import { arrivalOf } from '../../shared/handoffs/lineage.ts';
import type { Offer } from '../../shared/handoffs/routes.ts';
import type { Transfer } from '../../shared/handoffs/transfer.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Session } from '../../shared/sessions/session.ts';
import { type State, Unprepared } from '../../shared/state.ts';
import { messageOf } from '../../shared/text.ts';
import { iso, MINUTE, SECOND } from '../../shared/time.ts';
import type { Adapter } from '../agents/adapter.ts';
import { namesIn } from '../agents/watch-folder.ts';
import type { TransferRequest } from '../transfer/request.ts';

/** For a model whose window is not known. Current coding models all have more. */
const ASSUMED_WINDOW = 128_000;
/** Long enough for the rule to run again, and short enough that the worktree's state in it is still true. */
const REUSED_FOR = 20 * SECOND;

export interface TransferOptions {
  /** Rewritten conversations wait here for their approval. */
  folder: string;
  signal: AbortSignal;
}

export type Transfers = ReturnType<typeof createTransfers>;

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Rewrites a conversation when it is proposed, and puts that very file in place when it is executed. */
export function createTransfers(adapterOf: (source: string) => Adapter, { folder, signal }: TransferOptions) {
  const prepared = new Map<string, Transfer | Refusal | Promise<void>>();
  const stagingOf = (sessionId: string) => join(folder, `${sessionId}.jsonl`);
  // Each worker holds a conversation in memory, so they take turns.
  let queue = Promise.resolve();

  async function prepare(
    request: TransferRequest,
    { progress, permission_mode }: Session,
  ): Promise<Transfer | Refusal> {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const { prepareTransfer } = await import('../transfer/prepare.ts');
      const { destination, digest, summary } = await prepareTransfer(request, signal);
      return {
        session_id: request.session_id,
        prepared_at: request.now,
        progress,
        permission_mode,
        destination,
        digest,
        summary,
      };
    } catch (error) {
      if (error instanceof Refusal) return error;
      return new Refusal('ROUTE_UNAVAILABLE', `The conversation cannot be read: ${messageOf(error)}.`, 'Try again.');
    }
  }

  function transferFor(session: Session, request: Omit<TransferRequest, 'session_id' | 'now' | 'staging'>): Transfer {
    const key = JSON.stringify([session.key, session.progress, session.permission_mode, request.model]);
    let known = prepared.get(key);
    if (!known) {
      queue = queue.then(async () => {
        const session_id = randomUUID();
        const named = { ...request, session_id, now: iso(Date.now()), staging: stagingOf(session_id) };
        prepared.set(key, await prepare(named, session));
        setTimeout(() => prepared.delete(key), REUSED_FOR).unref();
      });
      known = queue;
      prepared.set(key, known);
    }
    if (known instanceof Promise) throw new Unprepared(known);
    if (known instanceof Refusal) throw known;
    return known;
  }

  function continuation(state: State, session: Session, target: Offer): Continuation {
    const giver = adapterOf(session.source);
    const taker = adapterOf(target.source).portable;
    const from = giver.portable?.transcriptOf(session);
    if (!giver.portable || !taker || !from || !session.workdir) {
      throw new Refusal('ROUTE_UNAVAILABLE', 'The session has left no transcript to carry.', 'Choose its own agent.');
    }
    const basics = {
      from,
      model: target.id,
      window: target.context_window ?? ASSUMED_WINDOW,
      workdir: session.workdir,
    };
    if (target.source === session.source) {
      const transfer = transferFor(session, { ...basics, to: { ...taker.destination(session), folder: from.folder } });
      return { ...giver.continuation(session, target), kind: 'launch', transfer };
    }

    const arrival = arrivalOf(state, session);
    const earlier = arrival?.session.source === target.source ? arrival.session : undefined;
    const to = taker.destination();
    // Its own history is not redacted, so it goes back only to the provider that has seen it.
    const transcript = earlier && taker.destination(earlier).provider === to.provider && taker.transcriptOf(earlier);
    const since = arrival?.handoff.continuation.transfer?.prepared_at;
    const own = transcript && since && existsSync(transcript.path) ? { transcript, since } : undefined;
    const transfer = transferFor(session, { ...basics, to, own });
    return { ...taker.arrival(giver.portable.levelOf(session), earlier), transfer };
  }

  return {
    continuation,

    /** `markRead` runs before the file appears, so that the history in it is not taken for news. */
    async deliver(transfer: Transfer, markRead: (path: string, bytes: number) => Promise<void>): Promise<void> {
      const { destination, session_id, digest } = transfer;
      const staging = stagingOf(session_id);
      for (const [key, known] of prepared) if ('digest' in known && known.digest === digest) prepared.delete(key);
      if (existsSync(destination)) return;
      if ((await digestOf(staging)) !== digest)
        throw new Error('The prepared conversation is not the one that was approved');
      await markRead(destination, statSync(staging).size);
      // The agent's folder may be on another disk, and it must never see half a file.
      await mkdir(dirname(destination), { recursive: true, mode: 0o700 });
      await copyFile(staging, `${destination}.part`, constants.COPYFILE_FICLONE);
      await rename(`${destination}.part`, destination);
      await rm(staging);
    },

    /** Removes a delivered transcript, unless an agent has added to it. */
    async recall({ destination, digest }: Transfer): Promise<void> {
      if ((await digestOf(destination).catch(() => null)) === digest) await rm(destination).catch(() => {});
    },

    /** Removes the conversations that no open handoff needs. */
    tidy(needed: string[]): void {
      const kept = needed.map(stagingOf);
      for (const path of namesIn(folder).map((name) => join(folder, name))) {
        const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
        if (!kept.includes(path) && age > MINUTE) rmSync(path, { force: true });
      }
    },
  };
}
