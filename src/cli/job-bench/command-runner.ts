import { execFile } from 'node:child_process';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { PNG } from 'pngjs';
import { readNpy, writeNpy } from '../../formats/npy/npy.ts';
import { describeModel } from '../../ops/info.ts';
import { diskBlob } from '../disk-files.ts';
import { findInputs, readModel } from '../inputs.ts';
import { describeVerdict, type Runner, type Trial, type Verdict } from './line.ts';
import { comparePeer, type Peer } from './peers.ts';

/** What a command left behind. Paths are relative to the folder that it ran in. */
export interface Outcome {
  readonly stdout: string;
  readonly json: <Printed>() => Printed;
  /** Of the input. */
  readonly paths: readonly string[];
  /** Runs another command, and gives what it prints. */
  readonly run: (words: string) => Promise<string>;
  /** The splats and triangles in these files. */
  readonly count: (paths: readonly string[]) => Promise<number>;
  readonly size: (path: string) => Promise<number>;
  readonly picture: (path: string) => Promise<Uint8Array>;
  readonly array: (path: string) => Promise<number[]>;
}

export interface CommandLine {
  readonly name: string;
  /**
   * After `tessera`. `FILES` stands for the input, `URL` and `STORE` for a share store and its folder, and `LINK` for the
   * last link printed. `array.npy` holds N x 6 numbers, which also serve as rays.
   */
  readonly words: string;
  readonly check: (outcome: Outcome) => Verdict | Promise<Verdict>;
  readonly peer?: Peer;
  /** For a command that runs until it is stopped. */
  readonly endsAtFirstLine?: boolean;
}

/** Runs commands in the trial's folder, which also takes what they would keep in the user's own. */
export async function commandRunner(trial: Trial): Promise<Runner<CommandLine>> {
  const { paths, large, folder, url, store } = trial;
  const rows = large ? 2 ** 20 : 2 ** 10;
  const data = new Float32Array(6 * rows).map((_, at) => (at % 6 < 3 ? 0.01 : Math.sin(at * at)));
  await writeFile(join(folder, 'array.npy'), new Uint8Array(await writeNpy({ data, shape: [rows, 6] }).arrayBuffer()));
  const standIns: Record<string, readonly string[]> = { FILES: paths, URL: [url], STORE: [store], LINK: [] };
  const env = { ...process.env, XDG_CACHE_HOME: folder, XDG_CONFIG_HOME: folder };

  async function run(words: string, endsAtFirstLine?: boolean): Promise<{ stdout: string; ms: number }> {
    const given = words.split(' ').flatMap((word) => standIns[word] ?? word);
    const startMs = performance.now();
    const running = promisify(execFile)(process.execPath, [resolve(process.argv[1]), ...given], { cwd: folder, env });
    let endMs: number | undefined;
    if (endsAtFirstLine) running.child.stdout!.once('data', () => ((endMs = performance.now()), running.child.kill()));
    const { stdout } = await running.catch(({ stderr }: { stderr: string }) => {
      throw new Error(stderr.trim().split('\n').at(-1));
    });
    if (stdout.includes('#scene=') && !stdout.startsWith('{')) standIns.LINK = [stdout.trim()];
    return { stdout, ms: (endMs ?? performance.now()) - startMs };
  }

  const outcomeOf = (stdout: string): Outcome => ({
    stdout,
    json: () => JSON.parse(stdout),
    paths,
    run: async (words) => (await run(words)).stdout,
    async count(some) {
      let count = 0;
      for (const input of await findInputs(some.map((path) => resolve(folder, path)))) {
        for (const asset of input.assets) {
          const { splats, triangles } = describeModel(await readModel(input, asset));
          count += splats + triangles;
        }
      }
      return count;
    },
    size: async (path) => (await stat(join(folder, path))).size,
    picture: async (path) => PNG.sync.read(await readFile(join(folder, path))).data,
    array: async (path) =>
      Array.from((await readNpy({ path, blob: await diskBlob(join(folder, path)) })).data as ArrayLike<number>),
  });

  return {
    pass: ({ words, endsAtFirstLine }) => run(words, endsAtFirstLine),
    async measure({ words, check, peer, endsAtFirstLine }) {
      const { stdout, ms } = await run(words, endsAtFirstLine);
      const output = /-o (\S+\.\w+)/.exec(words)?.[1];
      return {
        ms,
        passes: [],
        bytes: output === undefined ? undefined : (await stat(join(folder, output))).size,
        check: describeVerdict(await check(outcomeOf(stdout)), check),
        peer: peer && (await comparePeer(peer, trial)),
      };
    },
  };
}
