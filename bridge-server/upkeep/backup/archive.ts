import { appendFileSync, closeSync, createReadStream, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { Refusal } from '../../../shared/refusal.ts';
import { messageOf } from '../../../shared/text.ts';

const FORMAT = 1;
/** "BDBK" */
const APPLICATION_ID = 0x4244424b;
const PIECE = 4 * 1024 * 1024;

/** Named as in `Paths`. */
export const MEMBERS = ['database', 'ledger', 'config', 'auditLog'] as const;
export type Member = (typeof MEMBERS)[number];

const manifestSchema = z.object({
  made_at: z.iso.datetime(),
  /** In bytes. */
  members: z.partialRecord(z.enum(MEMBERS), z.int()),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** An archive is an SQLite file of gzipped pieces. Each piece has gzip's checksum, and none has to fit in memory twice. */
export async function pack(file: string, sources: Map<Member, string>, made_at: string): Promise<void> {
  closeSync(openSync(file, 'wx', 0o600));
  using db = new DatabaseSync(file);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT}; BEGIN;
    CREATE TABLE manifest (doc TEXT NOT NULL) STRICT;
    CREATE TABLE pieces (member TEXT NOT NULL, gzip BLOB NOT NULL) STRICT`);
  const manifest: Manifest = { made_at, members: {} };
  for (const [member, path] of sources) {
    let size = 0;
    for await (const piece of createReadStream(path, { highWaterMark: PIECE })) {
      db.prepare('INSERT INTO pieces VALUES (?, ?)').run(member, gzipSync(piece, { level: 1 }));
      size += piece.length;
    }
    manifest.members[member] = size;
  }
  db.prepare('INSERT INTO manifest VALUES (?)').run(JSON.stringify(manifest));
  db.exec('COMMIT');
}

function extract(db: DatabaseSync, member: string, path: string): number {
  const out = openSync(path, 'wx', 0o600);
  try {
    let size = 0;
    const pieces = db.prepare('SELECT gzip FROM pieces WHERE member = ? ORDER BY rowid');
    for (const { gzip } of pieces.iterate(member)) {
      const piece = gunzipSync(z.instanceof(Uint8Array).parse(gzip), { maxOutputLength: PIECE });
      appendFileSync(out, piece);
      size += piece.length;
    }
    fsyncSync(out);
    return size;
  } finally {
    closeSync(out);
  }
}

/** Writes each member into `folder`, under its own name. */
export function unpack(file: string, folder: string): Manifest {
  try {
    using db = new DatabaseSync(file, { readOnly: true });
    const pragma = (name: string) => Number(db.prepare(`PRAGMA ${name}`).get()?.[name]);
    if (pragma('application_id') !== APPLICATION_ID) throw new Error('"bridgedeck backup" did not make it');
    if (pragma('user_version') > FORMAT) {
      throw new Refusal('NEWER_FORMAT', `A later version made ${file}.`, 'Upgrade Bridgedeck.');
    }
    const manifest = manifestSchema.parse(JSON.parse(String(db.prepare('SELECT doc FROM manifest').get()?.doc)));
    for (const [member, size] of Object.entries(manifest.members)) {
      if (extract(db, member, join(folder, member)) !== size) throw new Error(`a part of its ${member} is missing`);
    }
    return manifest;
  } catch (error) {
    throw error instanceof Refusal ? error : unusable(file, messageOf(error));
  }
}

export function unusable(file: string, cause: string): Refusal {
  const message = `${file} cannot be restored: ${cause.replace(/\.$/, '')}.`;
  return new Refusal('BAD_BACKUP', message, 'Nothing was changed. Try another backup.');
}
