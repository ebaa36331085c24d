import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { BenchResult } from '../../bench/run.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { watchMemory } from '../browser/page-memory.ts';
import { withSession } from '../browser/session.ts';
import { offerStreamed } from '../browser/streamed-scenes.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { findInputs } from '../inputs.ts';
import { runJobs, type JobResult } from '../job-bench/run-jobs.ts';
import { note, print, printJson, table } from '../terminal.ts';

const JOB_PREFIX = 'job/';
/** A task that takes longer makes the page feel stuck. */
const TASK_LIMIT_MS = 100;

type Result = (BenchResult | JobResult) & Partial<BenchResult & JobResult & { pageBytes: number }>;

/** The workloads of the engines, all in one page without panels. */
async function runEngines(
  files: readonly string[],
  only?: string,
  corpus?: string,
): Promise<{ adapter: string; results: Result[] }> {
  const inputs = files.length > 0 ? await findInputs(files, { project: true }) : [];
  return withSession(files, async (session) => {
    await openInPage(session.page, inputs);
    const corpusUrl = corpus ? session.mount(resolve(corpus)) : undefined;
    const scenes = await offerStreamed(session);
    const memory = await watchMemory(session.page);
    // Of each workload's first run alone: the later ones start on its garbage.
    const growths = new Map<string | undefined, number | undefined>();
    let running: string | undefined;
    const takeGrowth = (): void => {
      const growth = memory.takeGrowth();
      if (!growths.has(running)) growths.set(running, growth);
    };
    await session.page.exposeFunction('benchProgress', (name: string, run: number, runs: number) => {
      takeGrowth();
      running = name;
      note(`Timing ${name}${runs > 1 ? `, run ${run} of ${runs}` : ''}`);
    });
    // A long run that fails late has then still shown its earlier times.
    await session.page.exposeFunction('benchResult', ({ ms, check }: { ms: number; check: string }) =>
      note(`  ${ms.toFixed(3)} ms; checked: ${check}`),
    );
    const { adapter, results } = await session.page.evaluate(
      ({ urls, ...options }) => {
        const { benchProgress, benchResult, holdLine } = window as unknown as Record<
          string,
          (...news: unknown[]) => Promise<void>
        >;
        const streamed = { ...urls, holdLine };
        return window.tesseraBench({ ...options, streamed, onProgress: benchProgress, onResult: benchResult });
      },
      { only, corpusUrl, portable: session.portable, urls: scenes },
    );
    takeGrowth();
    memory.stop();
    return { adapter, results: results.map((result) => ({ ...result, pageBytes: growths.get(result.name) })) };
  });
}

const wholeMs = (ms: number): string => `${ms.toFixed(0)} ms`;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;

function describePeer({ name, peer }: Result): string | undefined {
  if (!peer) return undefined;
  if ('failure' in peer) return `${peer.name}: failed, ${peer.failure}`;
  const { ms, passes = [], bytes, error, ownError } = peer;
  const gpuMs = name.startsWith(JOB_PREFIX) ? 0 : passes.reduce((sum, pass) => sum + pass.ms, 0);
  return [
    `${peer.name}: ${ms.toFixed(3)} ms`,
    gpuMs > 0 && `of which ${gpuMs.toFixed(3)} ms on the GPU`,
    passes[0]?.name === 'call' && `of which ${wholeMs(passes[0].ms)} in its call`,
    bytes !== undefined && megabytes(bytes),
    ownError !== undefined && `error ${error.toExponential(2)} against our ${ownError.toExponential(2)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

function remarks(result: Result): string {
  const { pictureMs, bytes, longestTaskMs = 0, pageBytes, firstMs } = result;
  return [
    pictureMs !== undefined && `picture after ${wholeMs(pictureMs)}`,
    longestTaskMs > 0 &&
      `longest task ${wholeMs(longestTaskMs)}${longestTaskMs > TASK_LIMIT_MS ? ', which is too long' : ''}`,
    longestTaskMs > 0 && pageBytes !== undefined && `the page grew by ${Math.round(pageBytes / 1e6)} MB`,
    firstMs !== undefined && `first run ${wholeMs(firstMs)}`,
    bytes !== undefined && megabytes(bytes),
    describePeer(result),
  ]
    .filter(Boolean)
    .join('; ');
}

export const command = defineCommand({
  summary:
    'Time whole jobs, the GPU engines, and a frame of any files given. Workloads on real scenes need TESSERA_CORPUS.',
  usage: '[FILE...]',
  example: 'tessera bench --only sort --json',
  files: 'any',
  options: {
    only: { value: 'PREFIX', help: 'Run only the workloads whose names start with this; commas separate several' },
    json: { help: 'Print {adapter, results: [{name, ms}]}' },
  },

  async run(args) {
    const only = args.text('only');
    const corpus = process.env.TESSERA_CORPUS;
    if (corpus) await concerning(`${corpus} (TESSERA_CORPUS)`, () => stat(corpus));

    const prefixes = (only ?? '').split(',');
    const onlyJobs = prefixes.every((prefix) => prefix.startsWith(JOB_PREFIX));
    const engines = onlyJobs ? undefined : await runEngines(args.files, only, corpus);
    const results = engines?.results ?? [];
    const jobsAdapter = await runJobs({
      isChosen: (name) => prefixes.some((prefix) => name.startsWith(prefix)),
      corpus: corpus ? resolve(corpus) : undefined,
      onResult(result) {
        results.push(result);
        note(`  ${[wholeMs(result.ms), remarks(result), `checked: ${result.check}`].filter(Boolean).join('; ')}`);
      },
    });

    if (results.length === 0) {
      throw new Error(`no workload's name starts with "${only ?? ''}"${corpus ? '' : '; some need TESSERA_CORPUS'}`);
    }
    const adapter = engines?.adapter ?? jobsAdapter ?? 'No GPU was used';
    if (args.has('json')) return printJson({ adapter, results });
    const times = results.map(({ ms }) => `${ms.toFixed(3)} ms`);
    const width = Math.max(...times.map((time) => time.length));
    print(adapter);
    print(table(results.map((result, index) => [result.name, times[index].padStart(width), remarks(result)])));
  },
});
