import { messageOf } from '../formats/format-error.ts';
import type { JobContext } from '../geometry/work/control.ts';
import { delay } from './delay.ts';
import type { Store } from './store.ts';

export interface Job {
  readonly id: number;
  readonly label: string;
  /** From 0 to 1. Absent while it is not known. */
  readonly progress?: number;
  readonly secondsLeft?: number;
  readonly cancel: () => void;
}

export interface Alert {
  readonly id: number;
  /** An error is a refusal or a failure. After a warning, the action went ahead. */
  readonly severity: 'error' | 'warning';
  readonly message: string;
}

export interface JobsState {
  readonly jobs: readonly Job[];
  readonly alerts: readonly Alert[];
}

const MAX_ALERTS = 50;
/** Progress reaches the page in steps of this size at least, however often it is reported. */
const PROGRESS_STEP = 0.005;

/** By the pace so far. The first second and the first few percent say too little. */
export function secondsLeft(progress: number, secondsSoFar: number): number | undefined {
  return progress >= 0.03 && secondsSoFar >= 1 ? (secondsSoFar * (1 - progress)) / progress : undefined;
}

export interface JobOptions {
  /** The caller's, which cancels the job as its button does. */
  readonly signal?: AbortSignal;
  /** The name that a failure's message begins with. */
  readonly subject?: string;
  /** The caller's, which hears what the progress bar shows. */
  readonly onProgress?: (share: number) => void;
}

/** The work that is under way, and what is told of its failures. Its methods may be passed on without it. */
export class Jobs {
  readonly #store: Store<JobsState>;
  readonly #pending = new Set<Promise<unknown>>();
  #nextId = 1;

  constructor(store: Store<JobsState>) {
    this.#store = store;
  }

  /** Shows `work` with progress, time left and a way to cancel. Rejects as `work` does, or with an `AbortError`. */
  readonly run = <Result>(
    label: string,
    work: (context: JobContext) => Promise<Result>,
    { signal: callerSignal, subject, onProgress: tellCaller }: JobOptions = {},
  ): Promise<Result> => {
    const id = this.#nextId++;
    const controller = new AbortController();
    const signal = callerSignal ? AbortSignal.any([controller.signal, callerSignal]) : controller.signal;
    const startMs = performance.now();
    let shown = 0;
    const onProgress = (fraction: number): void => {
      const progress = Math.min(fraction, 1);
      if (!(progress >= shown + PROGRESS_STEP)) return;
      shown = progress;
      tellCaller?.(progress);
      const left = secondsLeft(progress, (performance.now() - startMs) / 1000);
      this.#setJobs((jobs) => jobs.map((job) => (job.id === id ? { ...job, progress, secondsLeft: left } : job)));
    };
    const run = async (): Promise<Result> => {
      this.#setJobs((jobs) => [...jobs, { id, label, cancel: () => controller.abort() }]);
      try {
        return await work({ signal, onProgress });
      } catch (error) {
        // Whatever a cancelled step threw, the cause was the cancelling.
        if (signal.aborted) throw signal.reason;
        throw subject === undefined ? error : withName(subject, error);
      } finally {
        this.#setJobs((jobs) => jobs.filter((job) => job.id !== id));
      }
    };
    return this.track(run());
  };

  /** Makes `idle` wait for `work`, however it ends. Work that is tracked must not itself wait for `idle`. */
  readonly track = <Result>(work: Promise<Result>): Promise<Result> => {
    const forget = (): void => void this.#pending.delete(work);
    this.#pending.add(work);
    work.then(forget, forget);
    return work;
  };

  /** Resolves when no job is running, the scene is saved, and the frame on screen is current. */
  readonly idle = async (): Promise<void> => {
    do {
      await Promise.allSettled(this.#pending);
      // Whoever awaited that work gets a turn to start more.
      await delay(0);
    } while (this.#pending.size > 0);
  };

  /** For actions that a person starts: a failure becomes an alert, and cancelling is silent. */
  readonly alertOnFailure = async <Result>(action: Promise<Result>): Promise<Result | undefined> => {
    try {
      return await this.track(action);
    } catch (error) {
      if (!isCancellation(error)) this.alert(messageOf(error));
      return undefined;
    }
  };

  /** A message that is already showing is not shown twice. */
  readonly alert = (message: string, severity: Alert['severity'] = 'error'): void => {
    const others = this.#store.getState().alerts.filter((alert) => alert.message !== message);
    this.#store.setState({ alerts: [...others, { id: this.#nextId++, severity, message }].slice(-MAX_ALERTS) });
  };

  dismissAlerts(isMeant: (alert: Alert) => boolean): void {
    const { alerts } = this.#store.getState();
    if (alerts.some(isMeant)) this.#store.setState({ alerts: alerts.filter((alert) => !isMeant(alert)) });
  }

  #setJobs(change: (jobs: readonly Job[]) => readonly Job[]): void {
    this.#store.setState(({ jobs }) => ({ jobs: change(jobs) }));
  }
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
export function withName(name: string, error: unknown): Error {
  if (error instanceof Error && (isCancellation(error) || error.message.includes(`${name}:`))) return error;
  return new Error(`${name}: ${messageOf(error)}`, { cause: error });
}
