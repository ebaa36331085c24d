/** Hands the jobs of one flow to the queue, and waits for them. */
import { createHash } from 'node:crypto';
import { Queue, QueueEvents, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import {
  cancelKey,
  CANCELLED,
  outcomeSchema,
  progressSchema,
  QUEUE_NAME,
  type JobData,
  type Outcome,
} from './job-data.ts';

/** A job is looked up this often, in case its event was missed or the server has lost it. */
const LOOK_MS = 5000;
/** Of a job that fails for a cause outside it, such as a browser's crash. */
const ATTEMPTS = 3;
/** What a flow leaves on the server, if it is never run again, goes after this long. */
const KEPT_SECONDS = 7 * 24 * 60 * 60;

export class FlowQueue {
  readonly #redis: Redis;
  readonly #flow: string;
  readonly #queue: Queue<JobData>;
  readonly #events: QueueEvents;
  readonly #listeners = new Map<string, (share: number) => void>();
  /** The ids of all the flow's jobs, also those of earlier runs. */
  readonly #listKey: string;
  #isCancelled = false;

  private constructor(redis: Redis, flow: string) {
    this.#redis = redis;
    this.#flow = flow;
    this.#listKey = `${QUEUE_NAME}:jobs:${flow}`;
    this.#queue = new Queue<JobData>(QUEUE_NAME, { connection: redis });
    this.#events = new QueueEvents(QUEUE_NAME, { connection: redis });
    // The connection reports outages itself.
    for (const each of [this.#queue, this.#events]) each.setMaxListeners(0).addListener('error', () => undefined);
    this.#events.on('progress', ({ jobId, data }) =>
      this.#listeners.get(jobId)?.(progressSchema.safeParse(data).data?.share ?? 0),
    );
  }

  static async open(redis: Redis, flow: string): Promise<FlowQueue> {
    await redis.del(cancelKey(flow));
    const queue = new FlowQueue(redis, flow);
    await queue.#events.waitUntilReady();
    return queue;
  }

  workerCount(): Promise<number> {
    return this.#queue.getWorkersCount();
  }

  /** A job's id is the hash of its data, so a job that an earlier run has left, finished or not, is taken up again. */
  async run(data: JobData, onShare: (share: number) => void): Promise<Outcome> {
    const id = this.#idOf(data);
    this.#listeners.set(id, onShare);
    try {
      for (let isFirst = true; !this.#isCancelled; isFirst = false) {
        const job = await this.#added(id, data);
        const state = await job.getState();
        const { returnvalue, failedReason } = (await this.#queue.getJob(id)) ?? {};
        if (state === 'completed' && returnvalue) return outcomeSchema.parse(returnvalue);
        if (state === 'failed' && !isFirst && failedReason !== CANCELLED && failedReason) throw new Error(failedReason);
        if (state === 'failed') await job.retry('failed', { resetAttemptsMade: true }).catch(() => undefined);
        await job.waitUntilFinished(this.#events, LOOK_MS).catch(() => undefined);
      }
      // The command is ending, and has said why.
      return await new Promise(() => undefined);
    } finally {
      this.#listeners.delete(id);
    }
  }

  /** So that it is run anew. */
  async forget(data: JobData): Promise<void> {
    await this.#queue.remove(this.#idOf(data));
  }

  /** Workers give up the flow's jobs and keep their checkpoints. Those that are finished stay. */
  async cancel(): Promise<void> {
    this.#isCancelled = true;
    await this.#redis.set(cancelKey(this.#flow), 1, 'EX', KEPT_SECONDS);
  }

  /** Removes all the flow's jobs. */
  async release(): Promise<void> {
    await Promise.all((await this.#redis.smembers(this.#listKey)).map((id) => this.#queue.remove(id)));
    await this.#redis.del(this.#listKey);
  }

  async close(): Promise<void> {
    await Promise.all([this.#events.close(), this.#queue.close()]);
  }

  #idOf(data: JobData): string {
    return `job-${createHash('sha256').update(JSON.stringify(data)).digest('hex')}`;
  }

  async #added(id: string, data: JobData): Promise<Job<JobData>> {
    const known = await this.#queue.getJob(id);
    if (known) return known;
    await this.#redis.multi().sadd(this.#listKey, id).expire(this.#listKey, KEPT_SECONDS).exec();
    const kept = { age: KEPT_SECONDS };
    return this.#queue.add(data.step, data, {
      jobId: id,
      attempts: ATTEMPTS,
      removeOnComplete: kept,
      removeOnFail: kept,
    });
  }
}
