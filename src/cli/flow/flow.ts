/** Runs the steps of a command: one after another in this process, or side by side on the workers of a queue. */
import pLimit, { type LimitFunction } from 'p-limit';
import { Sessions } from '../browser/session.ts';
import type { QueuePlace } from '../options/queue.ts';
import type { PutFile } from '../output-folder.ts';
import { runTask, type Task } from '../steps/step.ts';
import { listening, progress } from '../terminal.ts';
import { FlowProgress } from './flow-progress.ts';
import { Journal, type Kept } from './journal.ts';

export interface RunOptions {
  readonly put: PutFile;
  readonly beside: string;
  /** Without it, the step shows its own progress. It is first called with 0, as the step starts. */
  readonly onShare?: (share: number) => void;
}

/** Where steps run. */
export interface Runner {
  /** How many steps may be under way or waiting there. */
  readonly atOnce: number;
  run<Report>(task: Task<Report>, options: RunOptions): Promise<Report>;
  /** After a failure, the steps that are still under way are given up. */
  close(hasFailed: boolean): Promise<void>;
}

function inThisProcess(): Runner {
  const sessions = new Sessions();
  return {
    atOnce: 1,
    run(task, { onShare, ...context }) {
      const run = (): ReturnType<typeof task.step.run> =>
        runTask(task, { ...context, withSession: sessions.with.bind(sessions) });
      onShare?.(0);
      return onShare ? listening({ onShare }, run) : run();
    },
    close: () => sessions.close(),
  };
}

export class Flow {
  readonly #isQueued: boolean;
  readonly #runner: Runner;
  readonly #output: string;
  readonly #journal: Journal;
  readonly #progress: FlowProgress;
  readonly #inTurn: LimitFunction;

  private constructor(runner: Runner, output: string, isQueued: boolean) {
    this.#isQueued = isQueued;
    this.#runner = runner;
    this.#output = output;
    this.#journal = new Journal(output);
    this.#progress = new FlowProgress(`Making ${output}`);
    this.#inTurn = pLimit(runner.atOnce);
  }

  /** If `work` fails or is interrupted, its finished steps are kept for the next run with the same `output`. */
  static async run<Result>(
    output: string,
    place: QueuePlace | undefined,
    work: (flow: Flow) => Promise<Result>,
  ): Promise<Result> {
    const runner = place ? await (await import('./on-queue.ts')).onQueue(place, output) : inThisProcess();
    const flow = new Flow(runner, output, !!place);
    try {
      const result = await work(flow);
      await flow.#journal.remove();
      await runner.close(false);
      return result;
    } catch (error) {
      flow.#inTurn.clearQueue();
      await runner.close(true);
      await flow.#journal.removeIfEmpty();
      throw error;
    } finally {
      progress('');
    }
  }

  /** As `FlowProgress.plan`. A flow of one step need not call it. */
  plan(steps: number, weight?: number): void {
    this.#progress.plan(steps, weight);
  }

  /** Runs a step whose files are the command's output. */
  last<Report>(task: Task<Report>, put: PutFile, weight?: number): Promise<Report> {
    const options = { put, beside: this.#output };
    if (!this.#isQueued && weight === undefined) return this.#runner.run(task, options);
    return this.#inTurn(() =>
      this.#progress.follow(weight ?? 1, (onShare) => this.#runner.run(task, { ...options, onShare })),
    );
  }

  /** Runs a step unless an earlier run has finished it, and keeps its files until the flow is over. */
  kept<Report>(task: Task<Report>, weight = 1): Promise<Kept<Report>> {
    return this.#once(task, weight, (run, put) => run(put));
  }

  /** As `kept`, but `deliver` writes the files where they belong. The step runs again if they are not `there` any more. */
  async delivered<Report>(
    task: Task<Report>,
    deliver: (run: (put: PutFile) => Promise<Report>) => Promise<Report>,
    isThere: () => Promise<boolean>,
  ): Promise<Report> {
    return (await this.#once(task, 1, deliver, isThere)).report;
  }

  #once<Report>(
    task: Task<Report>,
    weight: number,
    work: (run: (put: PutFile) => Promise<Report>, keep: PutFile) => Promise<Report>,
    isUsable?: () => Promise<boolean>,
  ): Promise<Kept<Report>> {
    return this.#inTurn(() =>
      this.#progress.follow(weight, (onShare) =>
        this.#journal.once(
          task,
          (keep, beside) => work((put) => this.#runner.run(task, { put, beside, onShare }), keep),
          isUsable,
        ),
      ),
    );
  }
}
