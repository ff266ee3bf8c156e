import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { type Finished, outputOf, type Running, type StartOptions, start } from './process.ts';

export const CHECKOUT = join(import.meta.dirname, '../..');
export const BIN = join(CHECKOUT, 'bin/bridgedeck.js');

/** Runs the checkout's command. Append its arguments. */
export const BRIDGEDECK = [process.execPath, BIN];

const TOOLS = 'sh bash curl tmux git env cat ls mkdir rm cp mv touch sleep head tail grep sed uname dirname'.split(' ');

export interface Invocation {
  args: string[];
  cwd: string;
}

/**
 * A person's computer in a temporary folder. Its environment is built from nothing and its PATH is one folder, so a
 * test never reaches the real machine's agents, settings or desktop. Disposing of it ends all that was started on it.
 */
export class Machine implements AsyncDisposable {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'bridgedeck-')));
  readonly bin = join(this.root, 'bin');
  /** With a space, which breaks any command that is not quoted. */
  readonly home = join(this.root, 'my home');
  readonly project = join(this.home, 'app');
  readonly claudeDir = join(this.home, '.claude');
  readonly codexDir = join(this.home, '.codex');
  readonly stateDir = join(this.home, 'state');

  /** What is started later inherits changes to this. */
  readonly env: Record<string, string | undefined> = {
    HOME: this.home,
    PATH: this.bin,
    TMPDIR: join(this.root, 'tmp'),
    SHELL: join(this.bin, 'bash'),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    CLAUDE_CONFIG_DIR: this.claudeDir,
    CODEX_HOME: this.codexDir,
    BRIDGEDECK_HOME: this.stateDir,
  };

  readonly #owned = new AsyncDisposableStack();

  constructor() {
    this.#owned.defer(() => rmSync(this.root, { recursive: true, force: true, maxRetries: 10 }));
    for (const folder of [this.bin, this.project, join(this.root, 'tmp')]) mkdirSync(folder, { recursive: true });
    this.link('node', process.execPath);
    for (const tool of TOOLS) this.link(tool);
  }

  /** Puts a real program on the machine's PATH. */
  link(name: string, target = which.sync(name)): void {
    rmSync(join(this.bin, name), { force: true });
    symlinkSync(target, join(this.bin, name));
  }

  /** Puts on PATH a program that records how it is called and then runs `script`, which is CommonJS. */
  fake(name: string, script = ''): { path: string; calls(): Invocation[] } {
    const path = join(this.bin, name);
    const log = join(this.root, `${name}.calls`);
    const entry = "JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd() }) + '\\n'";
    const record = `require('node:fs').appendFileSync(${JSON.stringify(log)}, ${entry});`;
    // Writing through a link would overwrite the real program.
    rmSync(path, { force: true });
    writeFileSync(path, `#!${join(this.bin, 'node')}\n${record}\n${script}\n`, { mode: 0o755 });
    const lines = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
    return { path, calls: () => lines().map((line) => JSON.parse(line)) };
  }

  /** Ties something's life to the machine's. */
  own<T extends AsyncDisposable>(resource: T): T {
    return this.#owned.use(resource);
  }

  /** Starts a program, by default in the project folder. `options.env` adds to the machine's. */
  async start(argv: string[], options: StartOptions = {}): Promise<Running> {
    return this.own(await start(argv, { cwd: this.project, ...options, env: { ...this.env, ...options.env } }));
  }

  async run(argv: string[], options?: StartOptions): Promise<Finished> {
    return (await this.start(argv, options)).finished;
  }

  bridgedeck(...args: string[]): Promise<Finished> {
    return this.run([...BRIDGEDECK, ...args]);
  }

  /** Adds `--json`, and throws unless the command succeeds. */
  async json<T = unknown>(...args: string[]): Promise<T> {
    return JSON.parse(outputOf(await this.bridgedeck(...args, '--json')));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#owned.disposeAsync();
  }
}
