/** Runs one job of the queue on a worker: fetches its files, runs its step, and stores the results. */
import { copyFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import type { FileCache } from '../../queue/file-cache.ts';
import { hashOfFile, type FlowStore } from '../../queue/flow-store.ts';
import type { JobData, Outcome, StoredFile } from '../../queue/job-data.ts';
import type { JobControl } from '../../queue/take-jobs.ts';
import type { Sessions } from '../browser/session.ts';
import { diskBlob } from '../disk-files.ts';
import { inputOf, type DiskFile } from '../inputs.ts';
import { runTask, type Step } from '../steps/step.ts';
import { listening } from '../terminal.ts';

const TRANSFERS_AT_ONCE = 8;

/** Each file in `steps/` but `step.ts` is the step of its name. */
const STEPS = new Map(
  Object.entries(import.meta.glob<Step>(['../steps/*.ts', '!**/step.ts', '!**/*.test.ts'], { import: 'step' })).map(
    ([path, load]) => [basename(path, '.ts'), load],
  ),
);

export interface Workplace {
  readonly store: FlowStore;
  readonly cache: FileCache;
  readonly sessions: Sessions;
  /** A folder that is made for each job, and removed after it. */
  readonly scratch: string;
}

export async function runJob(
  { store, cache, sessions, scratch }: Workplace,
  data: JobData,
  control: JobControl,
): Promise<Outcome> {
  const [{ flow, options }, { signal, checkpoint }] = [data, control];
  const step = await STEPS.get(data.step)?.();
  if (!step) throw new Error('the worker has no such step. Update its Tessera');
  const inTurn = pLimit(TRANSFERS_AT_ONCE);
  const fetched = (files: readonly StoredFile[]): Promise<DiskFile[]> =>
    inTurn.map(files, async ({ name, sha256 }) => {
      const diskPath = await cache.fetch(flow, sha256, signal);
      return { path: name, diskPath, blob: await diskBlob(diskPath) };
    });
  const stored = async (name: string, path: string): Promise<StoredFile> => {
    const sha256 = await hashOfFile(path);
    await store.put(flow, sha256, path, signal);
    return { name, sha256 };
  };

  await mkdir(scratch);
  try {
    const inputs = await Promise.all(data.inputs.map(async ({ name, files }) => inputOf(name, await fetched(files))));
    const attached = await Promise.all(
      Object.entries(data.attached).map(async ([role, files]) => [role, await fetched(files)] as const),
    );
    // A checkpoint's name is the fingerprint of its fit.
    if (checkpoint && /^\.job\.[\da-f]{16}\.checkpoint$/.test(checkpoint.name))
      await copyFile((await fetched([checkpoint]))[0].diskPath, join(scratch, checkpoint.name));
    const [files, warnings] = [[] as Promise<StoredFile>[], [] as string[]];
    const onShare = (share: number): void => control.onShare(Math.min(1, Math.max(0, share)));
    const report = await listening({ onShare, onWarning: (line) => warnings.push(line), signal }, () =>
      runTask(
        { step, options, inputs, attached: Object.fromEntries(attached) },
        {
          beside: join(scratch, 'job'),
          withSession: (names, work, more) => sessions.with(names, work, { ...more, signal }),
          passOn: async (path) => control.onCheckpoint(await stored(basename(path), path)),
          async put(name, content) {
            const path = join(scratch, String(files.length));
            const writing = writeFile(path, content instanceof Blob ? content.stream() : content);
            files.push(writing.then(() => stored(name, path)).finally(() => rm(path, { force: true })));
            await files.at(-1);
          },
        },
      ),
    );
    return {
      files: await Promise.all(files),
      warnings,
      report: JSON.parse(JSON.stringify(report ?? null)) as Outcome['report'],
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
    await cache.trim();
  }
}
