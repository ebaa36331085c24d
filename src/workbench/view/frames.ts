import { createStore } from 'zustand/vanilla';
import type { Frame } from '../../engine/frame/frame-renderer.ts';
import { OutOfMemoryError } from '../../engine/gpu/errors.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { paintRayCosts } from '../rays/bvh-instances.ts';
import { bvhStore } from '../rays/bvh-store.ts';
import { viewportObjects } from '../repair/compare-store.ts';
import { engineStore, type Engine, type NodeObject } from '../engine.ts';
import { withLiveFit } from '../fit/store.ts';
import { Follower } from '../follower.ts';
import { frameSettingsOf } from './frame-settings.ts';
import { delay, trackWork } from '../idle.ts';
import { alertOnFailure } from '../jobs.ts';
import { memoryFollower } from '../memory.ts';
import { MovingView, reduced } from './moving-view.ts';
import { nodeBounds, visibleNodes } from '../node-bounds.ts';
import { followWithTracer, tracedPicture } from './trace.ts';
import { cameraFor } from '../../scene/view-camera.ts';

/** Its textures are valid only during the call that hands it over. `gpu` changes after a lost device. */
export interface ShownFrame {
  readonly gpu: Gpu;
  readonly frame: Frame;
  /** At the viewport's full size. While it moves, the textures may be smaller. */
  readonly camera: Camera;
}

export interface Viewport {
  /** Puts the frame on screen, with any overlays. */
  present(shown: ShownFrame): void;
}

interface DrawnFrame extends ShownFrame {
  readonly objects: readonly NodeObject[];
}

/** A hidden tab gets no animation frames, and scripts that wait for `idle` there must still get on. */
const HIDDEN_TAB_FRAME_MS = 250;

/** How long the view must rest before the GPU is borrowed to time launch shapes. */
const TUNE_AFTER_MS = 2000;

/** An empty scene gives up its targets once they have not been needed for this long. */
const EMPTY_RELEASE_MS = 100;

export const viewportStore = createStore<{ readonly viewport?: Viewport }>(() => ({}));

let sizePx = { width: 0, height: 0 };
const listeners = new Set<(shown: ShownFrame) => void>();
let drawn: DrawnFrame | undefined;
let outdated = true;
const inFlight: Promise<unknown>[] = [];
let atRest = new AbortController();
const movingView = new MovingView(redraw);
const tuned = new WeakSet<Engine>();

export const frameFollower = new Follower(async () => {
  const { engine } = engineStore.getState();
  await engine?.unlessLost(engine.inTurn(() => show(engine)));
}, nextSlot);

const emptyFollower = new Follower(
  async () => {
    const { engine } = engineStore.getState();
    await engine?.inTurn(() => {
      if (currentScene().nodes.length === 0) releaseTargets(engine);
    });
  },
  () => delay(EMPTY_RELEASE_MS),
);

/** Frames are drawn only while a viewport is attached and has a size. Returns the function that detaches it. */
export function attachViewport(viewport: Viewport): () => void {
  viewportStore.setState({ viewport });
  return () => {
    if (viewport === viewportStore.getState().viewport) viewportStore.setState({ viewport: undefined });
  };
}

type MarkObjects = (engine: Engine, objects: readonly NodeObject[]) => Promise<readonly NodeObject[]>;

let withMarks: MarkObjects = (_, objects) => Promise.resolve(objects);

/** Lets `mark` put tinted models in the place of objects, in the viewport alone. It is called in the engine's turn. */
export function markViewportObjects(mark: MarkObjects): void {
  withMarks = mark;
}

export const hasViewport = (): boolean => viewportStore.getState().viewport !== undefined;

export function setViewportSize(widthPx: number, heightPx: number): void {
  const [width, height] = [Math.round(widthPx), Math.round(heightPx)];
  if (width === sizePx.width && height === sizePx.height) return;
  sizePx = { width, height };
  redraw();
}

export const viewportAspect = (): number => (sizePx.width > 0 && sizePx.height > 0 ? sizePx.width / sizePx.height : 1);

/** Calls `listener` after each frame is presented. Returns the function that stops it. */
export function onFrame(listener: (shown: ShownFrame) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** For a change to the overlays: presents again, and draws the scene only if that has changed too. */
export function requestFrame(): void {
  if (hasViewport()) frameFollower.request();
}

/** For a change to what the engine draws. */
export function redraw(): void {
  outdated = true;
  atRest.abort();
  requestFrame();
}

/** Waits for a current frame, and at full size unless the camera keeps moving. */
export async function fullFrameDrawn(): Promise<void> {
  await frameFollower.caughtUp();
  await movingView.rested();
  await frameFollower.caughtUp();
}

/** The frame that the engine's renderer holds now, in the tracer's colours if there are any. Call it in the engine's turn. */
export function lastFrame(engine: Engine): DrawnFrame | undefined {
  if (drawn?.gpu !== engine.gpu) return undefined;
  const color = tracedPicture(engine);
  return color ? { ...drawn, frame: { ...drawn.frame, color } } : drawn;
}

/** Gives back buffers that grew to fit what has now left the scene. Call it in the engine's turn. */
export function releaseTargets(engine: Engine): void {
  atRest.abort();
  drawn = undefined;
  engine.renderer.release();
  engine.gpu.memory.trim();
  memoryFollower.request();
}

/** More frames in the queue only add lag. A software GPU gains nothing even from a second. */
async function nextSlot(): Promise<void> {
  const allowed = engineStore.getState().engine?.gpu.adapter.software ? 1 : 2;
  while (inFlight.length >= allowed) await inFlight.shift();
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, HIDDEN_TAB_FRAME_MS);
  });
}

async function show(engine: Engine): Promise<void> {
  if (!hasViewport() || sizePx.width < 1 || sizePx.height < 1) return;
  if (outdated || !lastFrame(engine)) await draw(engine);
  const shown = lastFrame(engine);
  if (!shown || engine !== engineStore.getState().engine) return;
  viewportStore.getState().viewport?.present(shown);
  for (const listener of listeners) listener(shown);
  inFlight.push(alertOnFailure(engine.unlessLost(engine.gpu.finished())));
  if (shown.objects.length === 0) emptyFollower.request();
}

async function draw(engine: Engine): Promise<void> {
  outdated = false;
  atRest.abort();
  drawn = undefined;
  const scene = currentScene();
  const { camera: pose, background, heatMap, steadyFrameRate } = sessionStore.getState();
  const own = engine.objects(scene);
  const objects = await withMarks(engine, withLiveFit(engine, viewportObjects(engine, own, sizePx.width)));
  const camera = cameraFor(pose, sizePx.width, sizePx.height, visibleNodes().map(nodeBounds));
  const settings = { ...frameSettingsOf(scene), background, heatMap };
  // What listens to frames, such as the live spectrum, measures their pixels; so do the heat maps.
  const { costMap } = bvhStore.getState();
  const scale = steadyFrameRate && listeners.size === 0 && heatMap === 'off' && !costMap ? movingView.scale : 1;
  const request = reduced({ objects, camera, settings }, scale);
  await engine.renderer.prepare(request);
  drawn = { gpu: engine.gpu, frame: engine.renderer.draw(request), camera, objects };
  movingView.follow(pose, scale, drawn.frame.report);
  const reported = takeReport(drawn, request.camera).catch(async (error: unknown) => {
    // Buffers that the driver refused would spoil every later frame too.
    if (error instanceof OutOfMemoryError) await engine.inTurn(() => releaseTargets(engine));
    throw error;
  });
  void alertOnFailure(engine.unlessLost(reported));
  if (!scene.view.traced) tuneWhenAtRest(engine, objects);
  if (costMap) await paintRayCosts(engine, camera, drawn.frame.color);
  await followWithTracer(engine, scene, own, request, { present: requestFrame, redraw });
}

async function takeReport({ gpu, frame }: DrawnFrame, { width, height }: Camera): Promise<void> {
  const { complete, passTimes, visibleSplats, tileEntries, heatMapMax } = await frame.report;
  if (!complete) {
    // The buffers that overflowed will never be asked for again.
    gpu.memory.trim();
    redraw();
  }
  sessionStore.setState((state) => ({
    frame: { count: (state.frame?.count ?? 0) + 1, width, height, passTimes, visibleSplats, tileEntries, heatMapMax },
  }));
  memoryFollower.request();
}

/** Timings on a software GPU say nothing and take minutes. Any change to the picture interrupts it. */
function tuneWhenAtRest(engine: Engine, objects: readonly NodeObject[]): void {
  if (engine.gpu.adapter.software || tuned.has(engine) || !objects.some(({ model }) => model.splats.length > 0)) return;
  const { signal } = (atRest = new AbortController());
  const tune = async (): Promise<void> => {
    await delay(TUNE_AFTER_MS);
    // Another job's work would spoil the timings.
    if (signal.aborted || sessionStore.getState().jobs.length > 0) return;
    await trackWork(engine.renderer.tune(signal));
    tuned.add(engine);
    engine.gpu.memory.trim();
  };
  // The static shapes draw the same picture, so a tuning that finds no memory or is interrupted is nobody's concern.
  tune().catch(() => undefined);
}
