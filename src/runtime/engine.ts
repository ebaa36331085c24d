import { Gpu } from '../engine/gpu/gpu.ts';
import { delay } from './delay.ts';
import { Overrides } from './overrides.ts';
import { Picker } from './rays/picker.ts';
import { Reaction, type ReactionOptions } from './reaction.ts';
import { Residency } from './residency.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import type { MemoryStats } from './state.ts';
import { FrameLoop } from './frames/frame-loop.ts';

/** Calls on a lost device can fail a moment before the loss is announced. */
const LOSS_NOTICE_MS = 100;

/** The page's figures of GPU memory are at most this far behind. */
const MEMORY_REPORT_MS = 100;

/** All that a runtime keeps on one device. It is a cache of the document: after a loss, a new one fills from scratch. */
export class Engine {
  readonly runtime: SceneRuntime;
  readonly gpu: Gpu;
  readonly overrides: Overrides;
  readonly residency: Residency;
  readonly frames: FrameLoop;
  readonly picker: Picker;
  readonly #reactions: Reaction[] = [];
  #turn: Promise<unknown> = Promise.resolve();
  #isReportDue = false;

  constructor(runtime: SceneRuntime, gpu: Gpu) {
    this.runtime = runtime;
    this.gpu = gpu;
    this.overrides = new Overrides(this);
    this.residency = new Residency(this);
    this.frames = new FrameLoop(this);
    this.picker = new Picker(this);
    gpu.memory.onChange = () => this.#reportMemorySoon();
    // An empty scene has no use for the scratch that a job, a frame or the BVH has left.
    this.react({
      sources: [runtime.session],
      inputs() {
        const { jobs, frame, bvhStats } = runtime.session.getState();
        return [jobs.length, frame, bvhStats];
      },
      run() {
        if (runtime.scene.nodes.length === 0) gpu.memory.trim();
      },
    });
    this.#reportMemorySoon();
  }

  get memory(): MemoryStats {
    const { budget, used, pooled, owners } = this.gpu.memory.report();
    return { budget, used, pooled, owners };
  }

  /** A reaction that ends with this engine. A run that fails because the device was lost is not reported. */
  react({ run, ...options }: ReactionOptions): Reaction {
    const reaction = new Reaction(this.runtime.jobs, {
      ...options,
      run: () => this.unlessLost(Promise.resolve(run())),
    });
    this.#reactions.push(reaction);
    return reaction;
  }

  /** Drawing awaits between its steps, so it takes turns with other drawing and with releasing what it draws. */
  inTurn<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return this.runtime.jobs.track(result);
  }

  /** Calls `release`, in the engine's turn, once the frames and the BVH have let go of all that has left the draw list. */
  retire(release: () => void): Promise<void> {
    const letGo = async (): Promise<void> => {
      await this.frames.caughtUp();
      await this.picker.caughtUp();
      await this.inTurn(release);
    };
    return this.runtime.jobs.alertOnFailure(letGo());
  }

  /** Resolves to undefined, instead of rejecting, if `work` failed because the device was lost: recovery does it again. */
  async unlessLost<Result>(work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      if (await Promise.race([this.gpu.device.lost, delay(LOSS_NOTICE_MS)])) return undefined;
      throw error;
    }
  }

  /** Stops following the document. That is all that a lost device needs. */
  stop(): void {
    for (const reaction of this.#reactions) reaction.stop();
    this.overrides.stop();
    this.residency.chunks.stop();
    this.residency.streamer.loader.stop();
    this.frames.stop();
    this.gpu.memory.onChange = undefined;
  }

  /** Stops, and gives back all memory of a device that lives on. */
  async release(): Promise<void> {
    this.stop();
    await this.residency.settled();
    await this.retire(() => {
      for (const owner of [this.picker, this.overrides, this.residency]) owner.release();
      this.frames.releaseTargets();
    });
  }

  #reportMemorySoon(): void {
    if (this.#isReportDue) return;
    this.#isReportDue = true;
    setTimeout(() => {
      this.#isReportDue = false;
      if (this.runtime.liveEngine === this) this.runtime.session.setState({ memory: this.memory });
    }, MEMORY_REPORT_MS);
  }
}
