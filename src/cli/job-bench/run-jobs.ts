import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FolderBackend } from '../../server/folder-backend.ts';
import { startServer } from '../../server/server.ts';
import { appFolder } from '../app-folder.ts';
import { pageCause } from '../browser/page-cause.ts';
import { causeOf, NoGpuError } from '../errors.ts';
import { note } from '../terminal.ts';
import { commandRunner } from './command-runner.ts';
import { inputPaths, INPUTS, type InputName } from './inputs.ts';
import type { JobMeasurement, PageLine, Runner, Sequence, Trial } from './line.ts';
import { COMMAND_JOBS } from './lines/commands.ts';
import { PAGE_JOBS } from './lines/page.ts';
import { pageRunner } from './page-runner.ts';

export interface JobResult extends JobMeasurement {
  readonly name: string;
}

export interface JobOptions {
  readonly isChosen: (name: string) => boolean;
  /** Without it, only generated inputs are used. */
  readonly corpus: string | undefined;
  readonly onResult: (result: JobResult) => void;
}

/** Gives `work` an input on disk, an empty folder, and a server of the app with an empty store. */
async function withTrial(
  name: InputName,
  corpus: string | undefined,
  work: (trial: Trial) => Promise<void>,
): Promise<void> {
  const root = await mkdtemp(join(tmpdir(), 'tessera-bench-'));
  try {
    const [input, folder, store] = [INPUTS[name], join(root, 'work'), join(root, 'store')];
    await mkdir(folder);
    const paths = await inputPaths(input, root, corpus);
    const server = await startServer({
      appFolder: appFolder(),
      backend: await FolderBackend.open(store),
      port: 0,
      onFault: (error) => note(`A request from the browser failed: ${causeOf(error)}`),
    });
    await work({ paths, large: input.large, folder, url: server.url, store }).finally(() => server.close());
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** Gives a line for each failure. The lines after one still run. */
async function runSequence<Line extends { readonly name: string }>(
  { topic, inputs, lines, needs }: Sequence<Line>,
  start: (trial: Trial) => Promise<Runner<Line>>,
  { isChosen, corpus, onResult }: JobOptions,
): Promise<string[]> {
  if (needs && !process.env[needs]) return [];
  const failures: string[] = [];
  const failing = (name: string) => (error: unknown) => {
    if (error instanceof NoGpuError) throw error;
    failures.push(`${name}: ${pageCause(error)}`);
    note(`  Failed: ${failures.at(-1)}`);
  };
  for (const input of inputs.filter((name) => corpus !== undefined || INPUTS[name].inCorpus.length === 0)) {
    const prefix = `job/${topic}/${input}`;
    const needed = lines.slice(0, lines.findLastIndex(({ name }) => isChosen(`${prefix}/${name}`)) + 1);
    if (needed.length === 0) continue;
    await withTrial(input, corpus, async (trial) => {
      const runner = await start(trial);
      try {
        for (const line of needed) {
          const name = `${prefix}/${line.name}`;
          if (isChosen(name)) {
            note(`Timing ${name}`);
            await runner.measure(line).then((measured) => onResult({ name, ...measured }), failing(name));
          } else await runner.pass(line).catch(failing(name));
        }
      } finally {
        await runner.close?.();
      }
    }).catch(failing(prefix));
  }
  return failures;
}

/** Times whole jobs, as a user waits for them, and names the GPU. It throws at the end if any failed its check. */
export async function runJobs(options: JobOptions): Promise<string | undefined> {
  const failures = [];
  let adapter: string | undefined;
  for (const jobs of PAGE_JOBS) {
    const start = async (trial: Trial): Promise<Runner<PageLine>> => {
      const runner = await pageRunner(trial, jobs.unopened);
      adapter = runner.adapter;
      return runner;
    };
    failures.push(...(await runSequence(jobs, start, options)));
  }
  for (const jobs of COMMAND_JOBS) failures.push(...(await runSequence(jobs, commandRunner, options)));
  if (failures.length > 0)
    throw new Error(`${failures[0]}${failures.length > 1 ? ` (and ${failures.length - 1} more failures)` : ''}`);
  return adapter;
}
