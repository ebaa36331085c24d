import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Sessions } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { causeOf, concerning, isBrowserFailure, UsageError } from '../errors.ts';
import { QUEUE_OPTIONS, readQueuePlace } from '../options/queue.ts';
import { onStopSignal } from '../stop-signal.ts';
import { temporary } from '../temporary-paths.ts';
import { note, print } from '../terminal.ts';

const [DEFAULT_CACHE_GB, DEFAULT_SILENCE_SECONDS] = [20, 30];
/** The files of flows that are over leave the cache within this time. */
const TIDY_MS = 60_000;

export const command = defineCommand({
  summary: 'Take jobs from a queue until stopped, and run them on this GPU.',
  usage: '--queue redis://HOST:PORT --server URL',
  example: 'tessera worker --queue redis://queue.example.com:6379 --server https://tessera.example.com',
  files: 'none',
  options: {
    ...QUEUE_OPTIONS,
    cache: {
      value: 'DIR',
      help: "Where it keeps the files of jobs (default: the system's folder for temporary files)",
    },
    'cache-size': { value: 'GB', help: `The most that it keeps between jobs (default ${DEFAULT_CACHE_GB})` },
    silence: {
      value: 'SECONDS',
      help: `If it is not heard from for so long, its job goes to another (default ${DEFAULT_SILENCE_SECONDS})`,
    },
  },

  async run(args) {
    const place = readQueuePlace(args);
    if (!place) throw new UsageError('worker needs --queue and --server');
    const mostBytes = 1e9 * (args.number('cache-size', { min: 0 }) ?? DEFAULT_CACHE_GB);
    const silenceMs = 1000 * (args.integer('silence', { min: 2, max: 3600 }) ?? DEFAULT_SILENCE_SECONDS);
    const [{ connect, shownAddress }, { FlowStore }, { FileCache }, { takeJobs }, { runJob }] = await Promise.all([
      import('../../queue/connection.ts'),
      import('../../queue/flow-store.ts'),
      import('../../queue/file-cache.ts'),
      import('../../queue/take-jobs.ts'),
      import('../flow/run-job.ts'),
    ]);
    const parent = args.text('cache') ?? tmpdir();
    const folder = await concerning(parent, () =>
      mkdir(parent, { recursive: true }).then(() => mkdtemp(join(parent, 'tessera-worker-'))),
    );
    temporary(folder);
    const store = await FlowStore.connect(place.server, place.token, note);
    const redis = await connect(place.queue, note);
    const sessions = new Sessions({ outlastsSignals: true });
    await sessions.warmUp().catch(async (error: unknown) => {
      redis.disconnect();
      await sessions.close();
      throw error;
    });

    const cache = new FileCache(join(folder, 'files'), store, mostBytes);
    const [workplace, inTurn] = [{ store, cache, sessions, scratch: join(folder, 'job') }, pLimit(1)];
    const stop = await takeJobs(redis, {
      silenceMs,
      mayPass: isBrowserFailure,
      run: (data, control) =>
        inTurn(async () => {
          const startMs = performance.now();
          const tell = (end: string): void =>
            note(`A job (${data.step}) ${end} after ${((performance.now() - startMs) / 1000).toFixed(1)} s.`);
          try {
            const outcome = await runJob(workplace, data, control);
            tell('was done');
            return outcome;
          } catch (error) {
            tell(control.signal.aborted ? 'was given up' : `failed (${causeOf(error)})`);
            throw error;
          } finally {
            sessions.warmUp().catch(() => undefined);
          }
        }),
    });
    setInterval(
      () => inTurn.pendingCount === 0 && void inTurn(() => cache.dropReleased()).catch(() => undefined),
      TIDY_MS,
    );
    onStopSignal(() => stop().then(() => sessions.close()), 0);
    print(`Taking jobs from ${shownAddress(place.queue)}, with their files at ${place.server}`);
  },
});
