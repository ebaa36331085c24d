/** Runs steps as jobs on a queue. Only a command that is given one loads this, and with it the queue's client. */
import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { hostname, userInfo } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { connect } from '../../queue/connection.ts';
import { FlowStore, hashOfFile } from '../../queue/flow-store.ts';
import { JOB_VERSION, type JobData, type Outcome, type StoredFile } from '../../queue/job-data.ts';
import { FlowQueue } from '../../queue/submit.ts';
import { concerning } from '../errors.ts';
import type { DiskFile } from '../inputs.ts';
import type { QueuePlace } from '../options/queue.ts';
import type { PutFile } from '../output-folder.ts';
import type { Task } from '../steps/step.ts';
import { onStopSignal } from '../stop-signal.ts';
import { temporary } from '../temporary-paths.ts';
import { note } from '../terminal.ts';
import type { Runner, RunOptions } from './flow.ts';

/** Enough to keep hundreds of workers busy, while a long batch is uploaded only as it is needed. */
const JOBS_AT_ONCE = 1024;
const TRANSFERS_AT_ONCE = 8;
const TIDYING_MS = 10_000;

/** For tidying up, which must not wait for a queue or a store that is down. */
const briefly = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work.catch(() => undefined), setTimeout(TIDYING_MS, undefined, { ref: false })]);

/** The same for each run of a command with this output, by this user on this machine. */
const flowId = (output: string): string =>
  createHash('sha256')
    .update(JSON.stringify([hostname(), userInfo().uid, resolve(output)]))
    .digest('hex')
    .slice(0, 32);

export async function onQueue({ queue: address, server, token }: QueuePlace, output: string): Promise<Runner> {
  const flow = flowId(output);
  const store = await FlowStore.connect(server, token, note);
  const redis = await connect(address, note);
  const queue = await FlowQueue.open(redis, flow);
  if ((await queue.workerCount()) === 0) note('No worker is running yet. Start one with "tessera worker".');
  // Results arrive beside the output, since the system's folder for temporary files may lie in memory.
  const arrivals = await mkdtemp(join(dirname(resolve(output)), '.tessera-'));
  temporary(arrivals);
  const forgetSignals = onStopSignal(async () => {
    await briefly(queue.cancel());
    note(`tessera: ${output}: it was cancelled. Run the same command again to go on from what is finished.`);
  });

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const [uploading, downloading] = [pLimit(TRANSFERS_AT_ONCE), pLimit(TRANSFERS_AT_ONCE)];
  const uploads = new Map<string, Promise<string>>();
  const upload = async ({ path, diskPath }: DiskFile, isAlone: boolean): Promise<StoredFile> => {
    const send = async (): Promise<string> => {
      const sha256 = await concerning(path, () => hashOfFile(diskPath));
      await store.put(flow, sha256, diskPath, closing.signal);
      return sha256;
    };
    if (!uploads.has(diskPath)) uploads.set(diskPath, uploading(send));
    // A file that stands alone has the path that was typed, which is nobody else's business.
    return { name: isAlone ? basename(path) : path, sha256: await uploads.get(diskPath)! };
  };
  const dataOf = async ({ step, options, inputs, attached }: Task): Promise<JobData> => {
    const all = (files: readonly DiskFile[] = []): Promise<StoredFile[]> =>
      Promise.all(files.map((file) => upload(file, files.length === 1 && resolve(file.path) === file.diskPath)));
    const [models, more] = await Promise.all([
      Promise.all(inputs.map(async ({ name, files }) => ({ name: basename(resolve(name)), files: await all(files) }))),
      Promise.all(Object.entries(attached).map(async ([role, files]) => [role, await all(files)] as const)),
    ]);
    return { version: JOB_VERSION, flow, step: step.name, options, inputs: models, attached: Object.fromEntries(more) };
  };

  let arrived = 0;
  const deliver = ({ files }: Outcome, put: PutFile): Promise<unknown> =>
    downloading.map(files, async ({ name, sha256 }) => {
      const path = join(arrivals, String(arrived++));
      await store.get(flow, sha256, path, closing.signal);
      await put(name, createReadStream(path)).finally(() => rm(path));
    });

  return {
    atOnce: JOBS_AT_ONCE,
    async run<Report>(task: Task<Report>, { put, onShare = () => undefined }: RunOptions): Promise<Report> {
      onShare(0);
      const data = await dataOf(task);
      let outcome = await queue.run(data, onShare);
      // The store may have released a result that waited for a week.
      if (outcome.files.length > 0 && !(await store.has(flow, outcome.files[0].sha256, closing.signal))) {
        await queue.forget(data);
        outcome = await queue.run(data, onShare);
      }
      await deliver(outcome, put);
      for (const warning of outcome.warnings) note(warning);
      return outcome.report as Report;
    },
    async close(hasFailed) {
      closing.abort();
      const release = (): Promise<unknown> => Promise.all([queue.release(), store.release(flow)]);
      await (hasFailed ? briefly(queue.cancel().then(release)) : release());
      forgetSignals();
      await briefly(queue.close());
      redis.disconnect();
    },
  };
}
