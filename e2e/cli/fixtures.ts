import { spawn, type ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { test as base, expect } from '@playwright/test';

const BIN = join(import.meta.dirname, '../../bin/tessera.js');

/** The folder of real data, or ''. */
export const CORPUS = process.env.TESSERA_CORPUS ? resolve(process.env.TESSERA_CORPUS) : '';

export type Environment = Record<string, string | undefined>;

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

async function outcomeOf(child: Child): Promise<Outcome> {
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

async function successOf(child: Child): Promise<Outcome> {
  const outcome = await outcomeOf(child);
  expect(outcome.code, outcome.stderr || outcome.stdout).toBe(0);
  return outcome;
}

/** What a server prints once it listens. */
export async function addressOf(child: Child): Promise<string> {
  const failed = text(child.stderr).then((stderr) => Promise.reject(new Error(`serve ended: ${stderr}`)));
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  return String(line).trim();
}

/** The built `tessera`, run as a user runs it, in an empty folder. */
export class Cli {
  readonly folder: string;
  readonly children: Child[] = [];

  constructor(folder: string) {
    this.folder = folder;
  }

  path(name: string) {
    return join(this.folder, name);
  }

  async write(files: Record<string, string | Uint8Array>) {
    for (const [name, content] of Object.entries(files)) {
      await mkdir(dirname(this.path(name)), { recursive: true });
      await writeFile(this.path(name), content);
    }
  }

  private spawn(program: string, words: string[], env: Environment = {}, inside = '') {
    const child = spawn(program, words, {
      cwd: this.path(inside),
      // In a process group of its own, since npx does not pass a signal on to what it runs.
      detached: true,
      env: {
        TESSERA_GPU: 'software',
        ...process.env,
        TESSERA_TOKEN: undefined,
        TESSERA_SECRET: 'a secret for tests',
        FORCE_COLOR: undefined,
        ...env,
      },
    });
    this.children.push(child);
    return child;
  }

  start(args: string | string[], env?: Environment) {
    const words = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
    return this.spawn(process.execPath, [BIN, ...words], env);
  }

  /** One command in bash, where `tessera` is the built one. It runs in the folder, or `inside` it. */
  startShell(line: string, env?: Environment, inside?: string) {
    return this.spawn(
      'bash',
      ['-uc', `exec ${line.replace(/^tessera /, '"$0" "$1" ')}`, process.execPath, BIN],
      env,
      inside,
    );
  }

  run = (args: string | string[], env?: Environment) => outcomeOf(this.start(args, env));
  succeeds = (args: string | string[], env?: Environment) => successOf(this.start(args, env));
  shell = (line: string, env?: Environment, inside?: string) => successOf(this.startShell(line, env, inside));

  /** Expects that code, no new file, nothing on stdout, and on stderr one line besides those of progress. */
  async fails(args: string | string[], code: number, message: string | RegExp, env?: Environment) {
    const before = await readdir(this.folder);
    const outcome = await this.run(args, env);
    const lines = outcome.stderr.split('\n').filter((line) => line && !/^(Using the|Timing) /.test(line));
    expect({ ...outcome, stderr: lines }).toEqual({ code, stdout: '', stderr: [expect.stringMatching(/^tessera: /)] });
    expect(lines[0]).toMatch(message);
    expect((await readdir(this.folder)).filter((name) => name !== '.tessera')).toEqual(
      before.filter((name) => name !== '.tessera'),
    );
  }

  /** Starts `tessera serve` on a free port. It is stopped when the test ends. */
  async serve(args = '', env?: Environment) {
    const child = this.start(`serve --port 0 ${args}`, env);
    return { url: await addressOf(child), child };
  }
}

export const test = base.extend<{ cli: Cli }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  cli: async ({}, provide) => {
    const cli = new Cli(await mkdtemp(join(tmpdir(), 'tessera-cli-')));
    await provide(cli);
    const running = cli.children.filter((child) => child.exitCode === null && child.signalCode === null);
    for (const child of running) process.kill(-Number(child.pid));
    await Promise.all(running.map((child) => once(child, 'exit')));
    await rm(cli.folder, { recursive: true, force: true });
  },
});
