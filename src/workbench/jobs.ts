import { messageOf } from '../formats/format-error.ts';
import { showAlert } from '../scene/notices.ts';
import { sessionStore, type Job } from '../scene/session-store.ts';
import { trackWork } from './idle.ts';

export interface JobContext {
  readonly signal: AbortSignal;
  /** From 0 to 1. */
  readonly onProgress: (fraction: number) => void;
}

/** Progress reaches the page in steps of this size at least, however often it is reported. */
const PROGRESS_STEP = 0.005;

let nextId = 1;

/** By the pace so far. The first second and the first few percent say too little. */
export function secondsLeft(progress: number, secondsSoFar: number): number | undefined {
  return progress >= 0.03 && secondsSoFar >= 1 ? (secondsSoFar * (1 - progress)) / progress : undefined;
}

export interface JobOptions {
  /** The caller's, which cancels the job as its button does. */
  readonly signal?: AbortSignal;
  /** The name that a failure's message begins with. */
  readonly subject?: string;
}

/** Shows `work` with progress, time left and a way to cancel. Rejects as `work` does, or with an `AbortError`. */
export function runJob<Result>(
  label: string,
  work: (context: JobContext) => Promise<Result>,
  { signal: callerSignal, subject }: JobOptions = {},
): Promise<Result> {
  const id = nextId++;
  const controller = new AbortController();
  const signal = callerSignal ? AbortSignal.any([controller.signal, callerSignal]) : controller.signal;
  const startMs = performance.now();
  let shown = 0;
  const onProgress = (fraction: number): void => {
    const progress = Math.min(fraction, 1);
    if (!(progress >= shown + PROGRESS_STEP)) return;
    shown = progress;
    const left = secondsLeft(progress, (performance.now() - startMs) / 1000);
    setJobs((jobs) => jobs.map((job) => (job.id === id ? { ...job, progress, secondsLeft: left } : job)));
  };
  const run = async (): Promise<Result> => {
    setJobs((jobs) => [...jobs, { id, label, cancel: () => controller.abort() }]);
    try {
      return await work({ signal, onProgress });
    } catch (error) {
      // Whatever a cancelled step threw, the cause was the cancelling.
      if (signal.aborted) throw signal.reason;
      throw subject === undefined ? error : naming(subject, error);
    } finally {
      setJobs((jobs) => jobs.filter((job) => job.id !== id));
    }
  };
  return trackWork(run());
}

function setJobs(change: (jobs: readonly Job[]) => readonly Job[]): void {
  sessionStore.setState(({ jobs }) => ({ jobs: change(jobs) }));
}

/** Shares a job's progress among steps that may run side by side, in proportion to their weights. */
export function splitJob({ signal, onProgress }: JobContext, weights: readonly number[]): JobContext[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  let done = 0;
  return weights.map((weight) => {
    let reached = 0;
    return {
      signal,
      onProgress(fraction) {
        if (!(fraction > reached)) return;
        done += weight * (fraction - reached);
        reached = fraction;
        onProgress(done / total);
      },
    };
  });
}

export const isCancellation = (error: unknown): boolean => error instanceof Error && error.name === 'AbortError';

/** `error` with a message that begins with the file's name, if it does not hold the name already. */
export function naming(name: string, error: unknown): Error {
  if (error instanceof Error && (isCancellation(error) || error.message.includes(`${name}:`))) return error;
  return new Error(`${name}: ${messageOf(error)}`, { cause: error });
}

/** For actions that a person starts: a failure becomes an alert, and cancelling is silent. */
export async function alertOnFailure<Result>(action: Promise<Result>): Promise<Result | undefined> {
  try {
    return await trackWork(action);
  } catch (error) {
    if (!isCancellation(error)) showAlert(messageOf(error));
    return undefined;
  }
}
