/** A few workers, started when needed. A task has one to itself, so that cancelling can simply end the worker. */
import { FormatError } from '../../formats/format-error.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { fromColumns, inColumns } from './columns.ts';
import { copyInTurns } from './copy-in-turns.ts';
import { Places } from './places.ts';
import type { TaskInput, TaskName, TaskReply, TaskRequest, TaskResult } from './tasks.ts';

export interface TaskOptions extends WorkControl {
  /** The task holds only a part of a scene, so that more like it can run at once. */
  readonly isPart?: boolean;
}

/** The heap of a WebAssembly decoder never shrinks; only ending the worker gives it back. */
const IDLE_MS = 10_000;

const idle = new Map<Worker, ReturnType<typeof setTimeout>>();
let places: Places | undefined;

const placesNow = (): Places => (places ??= new Places(navigator.hardwareConcurrency));

const startWorker = (): Worker =>
  new Worker(new URL('./worker.ts', import.meta.url), { type: 'module', name: 'tessera-files' });

function takeWorker(): Worker {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  return startWorker();
}

function retire(worker: Worker): void {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  worker.terminate();
}

function rest(worker: Worker): void {
  idle.set(worker, setTimeout(retire, IDLE_MS, worker));
}

/** Starts the workers for the parts of a scene ahead of its tasks, since starting takes a tenth of a second. */
export function expectParts(count: number): void {
  const { taken, partsAtOnce } = placesNow();
  while (taken + idle.size < Math.min(count, partsAtOnce)) {
    const worker = startWorker();
    // One whose script did not load would never answer.
    worker.addEventListener('error', () => retire(worker));
    rest(worker);
  }
}

function ask(worker: Worker, request: TaskRequest, { signal, onProgress }: WorkControl): Promise<unknown> {
  const listening = new AbortController();
  const until = { signal: listening.signal };
  return new Promise((resolve, reject) => {
    const onReply = ({ data }: MessageEvent<TaskReply>): void => {
      if (data.kind === 'progress') onProgress?.(data.share);
      else if (data.kind === 'done') resolve(data.result);
      else reject(data.kind === 'refused' ? new FormatError(data.fileName, data.reason) : new Error(data.message));
    };
    const onStop = (event: Event): void =>
      reject(new Error(event instanceof ErrorEvent ? event.message : 'a worker could not be started; reload the page'));
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => reject(signal.reason), until);
    worker.addEventListener('message', onReply, until);
    worker.addEventListener(
      'messageerror',
      () => reject(new Error('there is not enough memory for the result')),
      until,
    );
    worker.addEventListener('error', onStop, until);
    // The listeners come first, since a worker that cannot start says so while the input is being copied.
    copyInTurns(request, signal)
      .then(({ copy, transfer }) => worker.postMessage(copy, transfer))
      .catch(reject);
  }).finally(() => listening.abort());
}

export async function runInWorker<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  options: TaskOptions = {},
): Promise<TaskResult<Name>> {
  const giveBack = await placesNow().take(options.isPart ?? false, options.signal);
  let worker: Worker | undefined;
  try {
    worker = takeWorker();
    const result = await ask(worker, { name, input: inColumns(input) }, options);
    rest(worker);
    return fromColumns(result) as TaskResult<Name>;
  } catch (error) {
    // It may still be busy, or hold a decoder that a bad file left broken.
    worker?.terminate();
    throw error;
  } finally {
    giveBack();
  }
}
