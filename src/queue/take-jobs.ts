/** A worker's side of the queue. It runs one job at a time. */
import { UnrecoverableError, WaitingError, Worker, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import {
  cancelKey,
  CANCELLED,
  jobSchema,
  progressSchema,
  QUEUE_NAME,
  type JobData,
  type JobProgress,
  type Outcome,
  type StoredFile,
} from './job-data.ts';

/** Progress is sent, and a cancellation looked for, this often. */
const BEAT_MS = 500;
/** How many workers may die with one job before it counts as the cause. */
const MOST_DEATHS = 3;

export interface JobControl {
  readonly signal: AbortSignal;
  /** The last one that was saved, by this worker or by another. */
  readonly checkpoint?: StoredFile;
  onShare(this: void, share: number): void;
  onCheckpoint(file: StoredFile): Promise<void>;
}

export interface Taking {
  readonly run: (data: JobData, control: JobControl) => Promise<Outcome>;
  /** Whether a failure lies outside the job, so that another attempt may succeed. */
  readonly mayPass: (error: unknown) => boolean;
  /** A worker that has been silent for this long is taken for dead. */
  readonly silenceMs: number;
}

async function attempt(
  redis: Redis,
  job: Job<unknown>,
  { run, mayPass }: Taking,
  stopped: AbortSignal,
): Promise<Outcome> {
  const { data, error: fault } = jobSchema.safeParse(job.data);
  if (!data) throw new UnrecoverableError(`the worker refused the job: ${z.prettifyError(fault).slice(0, 200)}`);
  const cancelling = new AbortController();
  let progress: JobProgress = { ...progressSchema.safeParse(job.progress).data, share: 0 };
  let sent = progress;
  const beat = async (): Promise<void> => {
    if (await redis.exists(cancelKey(data.flow))) cancelling.abort();
    if (sent !== progress) await job.updateProgress((sent = progress));
  };
  await beat();
  const timer = setInterval(() => redis.status === 'ready' && void beat().catch(() => undefined), BEAT_MS);
  try {
    cancelling.signal.throwIfAborted();
    return await run(data, {
      signal: AbortSignal.any([cancelling.signal, stopped]),
      checkpoint: progress.checkpoint,
      onShare: (share) => (progress = { ...progress, share }),
      onCheckpoint: (checkpoint) => job.updateProgress((sent = progress = { ...progress, checkpoint })),
    });
  } catch (error) {
    if (cancelling.signal.aborted) throw new UnrecoverableError(CANCELLED);
    if (stopped.aborted) {
      await job.moveToWait(job.token);
      throw new WaitingError();
    }
    // The stack would put this machine's paths on the queue's server.
    const message = error instanceof Error ? error.message : String(error);
    throw Object.assign(mayPass(error) ? new Error(message) : new UnrecoverableError(message), { stack: '' });
  } finally {
    clearInterval(timer);
  }
}

/** Resolves once jobs are being taken, with the function that stops that. It hands the job under way back to the queue. */
export async function takeJobs(redis: Redis, taking: Taking): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const worker = new Worker<unknown, Outcome>(QUEUE_NAME, (job) => attempt(redis, job, taking, stopping.signal), {
    connection: redis,
    lockDuration: taking.silenceMs,
    stalledInterval: Math.ceil(taking.silenceMs / 4),
    maxStalledCount: MOST_DEATHS,
    runRetryDelay: 1000,
  });
  // The connection reports outages itself.
  worker.on('error', () => undefined);
  await worker.waitUntilReady();
  return async () => {
    const closed = worker.close(redis.status !== 'ready');
    stopping.abort();
    await closed;
  };
}
