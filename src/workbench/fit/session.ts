import type { CaptureFit } from '../../engine/fit/capture-fit.ts';
import { train } from '../../engine/fit/train.ts';
import type { StepsReport } from '../../engine/fit/trainer.ts';
import { messageOf } from '../../formats/format-error.ts';
import { writeSplatPly } from '../../formats/ply/write-splats.ts';
import type { Quality } from '../../geometry/captures/fit-settings.ts';
import { correctedCamera } from '../../geometry/captures/corrections.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { Engine } from '../../runtime/engine.ts';
import { secondsLeft, withName } from '../../runtime/jobs.ts';
import { modelBounds } from '../../runtime/node-bounds.ts';
import type { NodeId } from '../../scene/document.ts';
import {
  dropCheckpointSplats,
  saveCheckpoint,
  type CaptureFiles,
  type FitCheckpoint,
} from '../../storage/fit-checkpoints.ts';
import { fittedCaptures } from '../poses/kept-capture.ts';
import type { Workbench } from '../workbench.ts';
import { fittedNode, updateFittedNode } from './node.ts';
import { showPreview } from './preview.ts';
import { fitStore, type FitStatus } from './store.ts';

/** How many points the plots get over a whole run. */
const [LOSS_POINTS, SCORE_POINTS] = [200, 20];
/** Scoring draws every held-out photo, which must not cost more than a small share of the steps. */
const MIN_STEPS_BETWEEN_SCORES = 50;
const STATUS_MS = 150;
/** The first steps say too little about the GPU's speed. */
const ESTIMATED_AFTER_S = 1;
/** Checkpoints are at least this far apart, and further if one takes over a twentieth of that. */
const [CHECKPOINT_MS, CHECKPOINT_SPACING] = [10_000, 20];

/** When the next checkpoint is due, after one that began at this time and is now saved. */
export const nextCheckpointMs = (beganMs: number): number =>
  performance.now() + Math.max(CHECKPOINT_MS, CHECKPOINT_SPACING * (performance.now() - beganMs));

export type CheckpointListener = (checkpoint: FitCheckpoint) => void | Promise<void>;

/** One fit that is on the GPU, from its first or its restored step until it is done or closed. */
export class FitSession {
  readonly #workbench: Workbench;
  readonly engine: Engine;
  /** Resolves at the end of the fit. Rejects if it fails, or is closed first. */
  readonly done: Promise<FitStatus>;
  readonly #fit: CaptureFit;
  readonly #files: CaptureFiles;
  readonly #onCheckpoint: CheckpointListener | undefined;
  readonly #settle: { resolve(status: FitStatus): void; reject(error: unknown): void };
  #status: FitStatus;
  #request: 'pause' | 'finish' | 'close' | undefined;
  #running: Promise<void> | undefined;
  #saving: Promise<void> = Promise.resolve();
  #isReleased = false;

  constructor(
    workbench: Workbench,
    engine: Engine,
    fit: CaptureFit,
    files: CaptureFiles,
    status: FitStatus,
    onCheckpoint?: CheckpointListener,
  ) {
    this.#workbench = workbench;
    this.engine = engine;
    this.#onCheckpoint = onCheckpoint;
    this.#fit = fit;
    this.#files = files;
    this.#status = status;
    let settle!: { resolve(status: FitStatus): void; reject(error: unknown): void };
    this.done = new Promise((resolve, reject) => (settle = { resolve, reject }));
    this.#settle = settle;
    this.done.catch(() => undefined);
    this.#show({});
  }

  get node(): NodeId {
    return this.#status.node;
  }

  get isOver(): boolean {
    return this.#isReleased;
  }

  /** Trains as a job, until the end or until asked to stop. Cancelling the job pauses. */
  run(request?: 'finish'): Promise<void> {
    if (this.#running || this.#isReleased) return this.#running ?? Promise.resolve();
    this.#request = request;
    const job = this.#workbench.jobs.run(`Fitting ${this.#status.name}`, (context) =>
      this.engine.unlessLost(this.#work(context)),
    );
    return (this.#running = job
      .catch((error: unknown) => {
        const named = withName(this.#status.name, error);
        this.#show({ state: 'paused', secondsLeft: undefined });
        this.#settle.reject(named);
        throw named;
      })
      .finally(() => (this.#running = undefined)));
  }

  async pause(): Promise<void> {
    this.#request ??= 'pause';
    await this.#running;
  }

  /** Ends the fit at the step that it has reached. */
  async finish(): Promise<void> {
    this.#request = 'finish';
    await this.#running;
    await this.run('finish');
  }

  /** Gives up the GPU. The checkpoint stays. */
  async close(): Promise<void> {
    this.#request = 'close';
    await this.#running?.catch(() => undefined);
    await this.#saving;
    this.#settle.reject(new Error(`${this.#status.name}: the fit was interrupted.`));
    this.#release();
  }

  async #work({ signal, onProgress }: JobContext): Promise<void> {
    const { trainer, source } = this.#fit;
    const node = fittedNode(this.#workbench, this.node);
    this.#show({ state: 'running' });
    const preview =
      node && this.#workbench.runtime.screen.isAttached
        ? await showPreview(this.engine, node.id, trainer.parameters, modelBounds(this.#workbench.runtime, node))
        : undefined;
    try {
      const { report, settled } = this.#reporter(onProgress);
      const onReport = (heard: StepsReport): void => {
        report(heard);
        preview?.refresh();
      };
      await train(trainer, source, {
        shouldStop: () => signal.aborted || this.#request !== undefined,
        onReport,
      }).finally(settled);
      this.#show({ state: 'saving', secondsLeft: undefined });
      await this.#stop();
    } finally {
      preview?.release();
    }
  }

  /** Keeps the status, the plots and the checkpoint up with the reports of one run. */
  #reporter(onProgress: JobContext['onProgress']): {
    report: (heard: StepsReport) => void;
    settled: () => Promise<unknown>;
  } {
    const { step: firstStep, seconds: secondsBefore, settings } = this.#status;
    const startMs = performance.now();
    const [lossEvery, scoreEvery] = [
      settings.steps / LOSS_POINTS,
      Math.max(MIN_STEPS_BETWEEN_SCORES, settings.steps / SCORE_POINTS),
    ];
    let [statusDueMs, checkpointDueMs, scoreDue] = [0, startMs + CHECKPOINT_MS / 2, firstStep];
    let scoring: Promise<void> = Promise.resolve();
    let recent: number[] = [];
    const [workBefore, allWork] = [this.#fit.workBefore(firstStep), this.#fit.workBefore(settings.steps)];
    const checkpoint = async (): Promise<void> => {
      const beganMs = performance.now();
      await this.#save(false, this.#onCheckpoint);
      checkpointDueMs = nextCheckpointMs(beganMs);
    };
    const report = ({ step, splats, loss }: StepsReport): void => {
      const nowMs = performance.now();
      const [work, seconds] = [this.#fit.workBefore(step) - workBefore, (nowMs - startMs) / 1000];
      const share = work / (allWork - workBefore);
      let { losses } = this.#status;
      if (Number.isFinite(loss)) recent.push(loss);
      if (recent.length > 0 && step >= (losses.at(-1)?.step ?? -Infinity) + lossEvery) {
        losses = [...losses, { step, loss: recent.reduce((sum, each) => sum + each) / recent.length }];
        recent = [];
      }
      this.#status = {
        ...this.#status,
        step,
        splats,
        losses,
        seconds: secondsBefore + seconds,
        secondsLeft: secondsLeft(share, seconds),
      };
      onProgress(share);
      if (nowMs >= statusDueMs) {
        statusDueMs = nowMs + STATUS_MS;
        const estimate = (quality: Quality): number => (this.#fit.workAt(quality) * seconds) / work;
        const estimates = { draft: estimate('draft'), standard: estimate('standard'), best: estimate('best') };
        this.#show(seconds >= ESTIMATED_AFTER_S ? { estimates } : {});
      }
      if (this.#workbench.runtime.screen.isAttached && step >= scoreDue) {
        scoreDue = step + scoreEvery;
        scoring = scoring.then(() => this.#score(true));
        scoring.catch(() => undefined);
      }
      if (nowMs >= checkpointDueMs) {
        checkpointDueMs = Infinity;
        void checkpoint();
      }
    };
    void this.#save(false);
    return { report, settled: () => scoring };
  }

  async #score(isQuick: boolean): Promise<void> {
    const { step } = this.#fit.trainer;
    const score = await this.#fit.score({ isQuick });
    const earlier = this.#status.scores.filter((each) => each.step < step);
    if (Number.isFinite(score.psnr + score.ssim))
      this.#status = { ...this.#status, scores: [...earlier, { step, ...score }] };
  }

  async #stop(): Promise<void> {
    const { trainer } = this.#fit;
    if (this.#request === 'close') return this.#save(false);
    const isDone = this.#request === 'finish' || trainer.step >= trainer.steps;
    await this.#score(!isDone);
    const stream = await trainer.parameters.read();
    if (stream.count === 0)
      throw new Error('no splat is left that matches the photos. Check that the poses belong to them');
    const ply = await writeSplatPly(stream);
    await this.#save(!isDone || trainer.step < trainer.steps, isDone ? undefined : this.#onCheckpoint, ply);
    const { node: before, name } = this.#status;
    const node = await updateFittedNode(this.#workbench, before, name, ply, isDone);
    this.#show({ node, state: isDone ? 'done' : 'paused', splats: stream.count });
    const corrections = this.#fit.corrections();
    const cameras = this.#fit.cameras.map((camera, i) => correctedCamera(camera, corrections[i]));
    fitStore(this.#workbench).setState(({ shown }) => ({ shown: shown && { ...shown, cameras } }));
    if (!isDone) return;
    const state = { ...this.#status, isPaused: false, corrections };
    fittedCaptures(this.#workbench).set(before, { files: this.#files, state });
    this.#release();
    this.#settle.resolve(this.#status);
    // The checkpoint stands in for the result until the scene is saved.
    if (this.#workbench.runtime.screen.isAttached)
      this.#workbench.jobs
        .idle()
        .then(() => this.#workbench.session.getState().save !== 'failed' && dropCheckpointSplats(before, state.step))
        .then((isStored) => isStored && fittedCaptures(this.#workbench).delete(before))
        .catch(() => undefined);
  }

  /** For the browser's storage, in a page with a viewport, and for `listener`. The fit goes on if either fails. */
  #save(isPaused: boolean, listener?: CheckpointListener, ply?: Blob): Promise<void> {
    const save = async (): Promise<void> => {
      const { trainer } = this.#fit;
      const { node, name, settings, seconds, losses, scores, estimates } = this.#status;
      const [{ step }, corrections] = [trainer, this.#fit.corrections()];
      const splats = ply ?? (await writeSplatPly(await trainer.parameters.read()));
      const checkpoint = { name, settings, step, seconds, losses, scores, estimates, corrections, isPaused, splats };
      await Promise.all([
        this.#workbench.runtime.screen.isAttached && saveCheckpoint(node, checkpoint, this.#files),
        listener?.(checkpoint),
      ]);
    };
    const warn = (error: unknown): void =>
      this.#workbench.jobs.alert(
        `${this.#status.name}: a reload would lose the fit's progress, since no checkpoint could be saved (${messageOf(error)}).`,
        'warning',
      );
    return (this.#saving = this.#saving.then(() =>
      this.#workbench.runtime.screen.isAttached || listener ? this.engine.unlessLost(save()).catch(warn) : undefined,
    ));
  }

  #show(change: Partial<FitStatus>): void {
    this.#status = { ...this.#status, ...change };
    fitStore(this.#workbench).setState({ status: this.#status });
  }

  #release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.#fit.release();
    this.engine.gpu.memory.trim();
  }
}
