import { constants, copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';

export type Move = [from: string, to: string];

/** An audit log may be kept on another disk, which a rename cannot reach. */
function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    renameSync(from, to);
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'EXDEV')) throw error;
    copyFileSync(from, to, constants.COPYFILE_EXCL);
    rmSync(from);
  }
}

/** Moves each file that exists, or none of them. */
export function moveAll(moves: Move[]): void {
  using undo = new DisposableStack();
  for (const [from, to] of moves) {
    if (!existsSync(from)) continue;
    move(from, to);
    undo.defer(() => move(to, from));
  }
  undo.move();
}
