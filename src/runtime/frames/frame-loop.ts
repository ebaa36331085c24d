import { FrameRenderer, type Frame } from '../../engine/frame/frame-renderer.ts';
import type { FrameRequest } from '../../engine/frame/request.ts';
import { OutOfMemoryError } from '../../engine/gpu/errors.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { turnsFromNow } from '../../geometry/work/in-spans.ts';
import { cameraFor } from '../../scene/view-camera.ts';
import { delay } from '../delay.ts';
import { drawListOf, type DrawnObject } from '../draw-list.ts';
import type { Engine } from '../engine.ts';
import { finishOf } from '../finish.ts';
import { visibleBounds, visibleNodes } from '../node-bounds.ts';
import type { Reaction } from '../reaction.ts';
import { showsStreamed } from '../streaming/streamer.ts';
import { traceRequestFor } from '../trace-request.ts';
import { Changes, sameItems } from '../watch.ts';
import { MovingView, reduced } from './moving-view.ts';
import type { ShownFrame } from './screen.ts';
import type { TracedView } from './traced-view.ts';

/** A hidden tab gets no animation frames, and scripts that wait for `idle` there must still get on. */
const HIDDEN_TAB_FRAME_MS = 250;

/** How long the view must rest before the GPU is borrowed to time launch shapes. */
const TUNE_AFTER_MS = 2000;

/** An empty scene gives up its targets once they have not been needed for this long. */
const EMPTY_RELEASE_MS = 100;

/** Draws the viewport's frames on one engine: one whenever anything that the picture depends on has changed. */
export class FrameLoop {
  readonly renderer: FrameRenderer;
  /** Announces new `objects`. */
  readonly changes = new Changes();
  /** Those of the latest frame, with the overrides applied. */
  objects: readonly DrawnObject[] = [];
  readonly #engine: Engine;
  /** The loop's own reasons to draw the same scene again: an overflow, or a camera that has come to rest. */
  readonly #redraws = new Changes();
  readonly #emptyFrames = new Changes();
  readonly #movingView: MovingView;
  readonly #inFlight: Promise<unknown>[] = [];
  readonly #showing: Reaction;
  #drawn: ShownFrame | undefined;
  #drawnFrom: readonly unknown[] = [];
  #tracedView: TracedView | undefined;
  #atRest = new AbortController();
  #isTuned = false;

  constructor(engine: Engine) {
    const { runtime, residency, overrides } = (this.#engine = engine);
    const { history, session, screen, panoramas } = runtime;
    this.renderer = new FrameRenderer(engine.gpu);
    this.#movingView = new MovingView(runtime.jobs, this.#redraws.announce);
    this.#showing = engine.react({
      sources: [
        history,
        session,
        screen.changes,
        panoramas.changes,
        residency.changes,
        residency.streamer.loader.changes,
        runtime.detail.changes,
        overrides.changes,
        this.#redraws,
      ],
      inputs: () => [...this.#pictureInputs(), screen.changes.count],
      pace: () => this.#nextSlot(),
      run: () => (screen.viewport || this.objects.length > 0 ? engine.inTurn(() => this.#show()) : undefined),
    });
    engine.react({
      sources: [this.#emptyFrames],
      lazy: true,
      pace: () => delay(EMPTY_RELEASE_MS),
      run: () => engine.inTurn(() => runtime.scene.nodes.length === 0 && this.#releaseBuffers()),
    });
  }

  /** The frame that the renderer holds now, in the tracer's colours if there are any. Read it in the engine's turn. */
  get last(): ShownFrame | undefined {
    const [drawn, color] = [this.#drawn, this.#tracedView?.picture];
    return drawn && color ? { ...drawn, frame: { ...drawn.frame, color } } : drawn;
  }

  /** Resolves when the screen shows every change so far. */
  caughtUp(): Promise<void> {
    return this.#showing.caughtUp();
  }

  /** As `caughtUp`, and at full size unless the camera keeps moving. */
  async drawnInFull(): Promise<void> {
    await this.caughtUp();
    await this.#movingView.rested();
    await this.caughtUp();
  }

  /** Gives back buffers that grew to fit what has now left the scene, and draws again. Call it in the engine's turn. */
  releaseTargets(): void {
    this.#releaseBuffers();
    this.#redraws.announce();
  }

  stop(): void {
    this.#atRest.abort();
    this.#stopTracing();
  }

  #pictureInputs(): unknown[] {
    const { runtime, residency, overrides } = this.#engine;
    const { camera, timeline, background, heatMap, bvhView, editedInfo, splatBudget, plainPicture } =
      runtime.session.getState();
    const owners = [runtime.panoramas, runtime.detail, residency, residency.streamer.loader, overrides];
    const counts = [...owners.map(({ changes }) => changes.count), this.#redraws.count];
    const { viewport, sizePx } = runtime.screen;
    const view = [camera, timeline, background, heatMap, bvhView, splatBudget, plainPicture];
    return [runtime.scene, ...view, editedInfo, viewport, sizePx, ...counts];
  }

  get #isOutdated(): boolean {
    return !sameItems(this.#drawnFrom, this.#pictureInputs());
  }

  #releaseBuffers(): void {
    this.#atRest.abort();
    this.#drawn = undefined;
    this.renderer.release();
    this.#engine.gpu.memory.trim();
  }

  /** More frames in the queue only add lag. A software GPU gains nothing even from a second. */
  async #nextSlot(): Promise<void> {
    if (this.#isOutdated) this.#atRest.abort();
    if (!this.#engine.runtime.screen.viewport) return;
    const allowed = this.#engine.gpu.adapter.software ? 1 : 2;
    while (this.#inFlight.length >= allowed) await this.#inFlight.shift();
    await this.#engine.residency.streamer.freeing;
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, HIDDEN_TAB_FRAME_MS);
    });
    await this.#engine.residency.chunks.arriving;
  }

  async #show(): Promise<void> {
    const engine = this.#engine;
    const { screen, jobs } = engine.runtime;
    if (!screen.viewport || screen.sizePx.width < 1 || screen.sizePx.height < 1) return this.#showNothing();
    const turnIfLong = turnsFromNow();
    if (this.#isOutdated || !this.#drawn) await this.#draw(turnIfLong);
    await turnIfLong();
    const shown = this.last;
    if (!shown || engine !== engine.runtime.liveEngine) return;
    screen.viewport?.present(shown);
    for (const listener of screen.listeners) listener(shown);
    this.#inFlight.push(jobs.alertOnFailure(engine.unlessLost(engine.gpu.finished())));
    if (shown.objects.length === 0) this.#emptyFrames.announce();
  }

  /** Without a screen nothing can be picked or traced, so nothing may hold on to the models either. */
  #showNothing(): void {
    this.#drawn = undefined;
    this.#stopTracing();
    this.#engine.residency.streamer.rest();
    this.objects = [];
    this.changes.announce();
  }

  async #draw(turnIfLong: () => Promise<void>): Promise<void> {
    const engine = this.#engine;
    const { runtime } = engine;
    const { screen, scene } = runtime;
    this.#drawnFrom = this.#pictureInputs();
    this.#atRest.abort();
    this.#drawn = undefined;
    const {
      camera: pose,
      background,
      heatMap,
      steadyFrameRate,
      plainPicture,
      bvhView,
      assets,
    } = runtime.session.getState();
    const { width, height } = screen.sizePx;
    const camera = cameraFor(pose, width, height, visibleBounds(runtime));
    const { streamer } = engine.residency;
    const [streamed, detailCount] = [streamer.follow(camera), runtime.detail.changes.count];
    const list = drawListOf(engine);
    const isLit = !scene.environment || !!runtime.panoramas.surroundings;
    const hasEverything = isLit && list.objects.length === visibleNodes(runtime).length;
    const objects = (this.objects = await engine.overrides.apply(list.objects, width));
    this.changes.announce();
    const isPlain = heatMap === 'off' && !bvhView.costMap;
    // What listens to frames, such as the live spectrum, measures their pixels; so do the heat maps.
    const scale = steadyFrameRate && screen.listeners.size === 0 && isPlain ? this.#movingView.scale : 1;
    const canTrace = isPlain && engine.overrides.keepTracing && objects.length > 0 && !showsStreamed(engine);
    const isTraced = scene.view.traced && canTrace && (scene.view.meshView ?? 'lit') === 'lit';
    const finish = isTraced || plainPicture ? undefined : finishOf(scene, assets);
    const request = reduced({ objects, camera, settings: { ...list.settings, background, heatMap, finish } }, scale);
    await this.renderer.prepare(request);
    await turnIfLong();
    const frame = await this.#drawWhatFits(request);
    this.#drawn = { gpu: engine.gpu, frame, camera, objects };
    this.#movingView.follow(pose, scale, frame.report);
    streamer.noteFrame(frame, objects, streamed);
    const reported = this.#takeReport(frame, request.camera).then((isComplete) => {
      if (isComplete) runtime.detail.noteFrame({ ...streamed, hasEverything }, detailCount);
    });
    void runtime.jobs.alertOnFailure(engine.unlessLost(reported));
    // Timing takes a second frame's scratch, which the budget of streamed objects has no room for.
    if (!scene.view.traced && streamed.splats === 0) this.#tuneWhenAtRest();
    if (bvhView.costMap) await engine.picker.paintCosts(camera, frame.color);
    if (isTraced) await this.#trace(request);
    else this.#stopTracing();
  }

  /** Shadows never keep a scene off the screen: without the memory for them, it is drawn plain. */
  async #drawWhatFits(request: FrameRequest): Promise<Frame> {
    try {
      return this.renderer.draw(request);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError && request.settings.finish)) throw error;
      const plain = { ...request, settings: { ...request.settings, finish: undefined } };
      await this.renderer.prepare(plain);
      return this.renderer.draw(plain);
    }
  }

  async #trace(frame: FrameRequest): Promise<void> {
    const engine = this.#engine;
    this.#tracedView ??= new (await import('./traced-view.ts')).TracedView(engine, this.#redraws.announce);
    await this.#tracedView.follow(traceRequestFor(engine, frame));
  }

  #stopTracing(): void {
    this.#tracedView?.release();
    this.#tracedView = undefined;
  }

  /** Returns whether the frame was complete. */
  async #takeReport(frame: Frame, { width, height }: Camera): Promise<boolean> {
    const { gpu, runtime } = this.#engine;
    const { complete, passTimes, visibleSplats, tileEntries, heatMapMax } = await frame.report.catch(
      async (error: unknown) => {
        // Buffers that the driver refused would spoil every later frame too.
        if (error instanceof OutOfMemoryError) await this.#engine.inTurn(() => this.#releaseBuffers());
        throw error;
      },
    );
    if (!complete) {
      // The buffers that overflowed will never be asked for again.
      gpu.memory.trim();
      this.#redraws.announce();
    }
    runtime.session.setState((state) => ({
      frame: { count: (state.frame?.count ?? 0) + 1, width, height, passTimes, visibleSplats, tileEntries, heatMapMax },
    }));
    return complete;
  }

  /** Timings on a software GPU say nothing and take minutes. Any change to the picture interrupts it. */
  #tuneWhenAtRest(): void {
    const { gpu, runtime } = this.#engine;
    if (gpu.adapter.software || this.#isTuned || !this.objects.some(({ model }) => model.splats.length > 0)) return;
    const { signal } = (this.#atRest = new AbortController());
    const tune = async (): Promise<void> => {
      await delay(TUNE_AFTER_MS);
      // Another job's work would spoil the timings.
      if (signal.aborted || runtime.session.getState().jobs.length > 0) return;
      await runtime.jobs.track(this.renderer.tune(signal));
      this.#isTuned = true;
      gpu.memory.trim();
    };
    // The static shapes draw the same picture, so a tuning that finds no memory or is interrupted is nobody's concern.
    tune().catch(() => undefined);
  }
}
