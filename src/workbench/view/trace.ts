import { createStore } from 'zustand/vanilla';
import type { FrameRequest } from '../../engine/frame/request.ts';
import type { TextureHandle } from '../../engine/gpu/handle.ts';
import type { TraceRequest } from '../../engine/trace/request.ts';
import { DEFAULT_TRACE_SETTINGS, type TraceSettings } from '../../geometry/rays/trace-settings.ts';
import type { Scene } from '../../scene/document.ts';
import { currentScene, type EditOptions } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { bvhStore } from '../rays/bvh-store.ts';
import type { Engine, NodeObject } from '../engine.ts';
import type { FrameCalls, TracedView, TraceStatus } from './traced-view.ts';
import { setView } from './view-settings.ts';

/** Poses within the shutter's time. Things move in straight lines between them. */
const SHUTTER_STEPS = 5;

export const traceStore = createStore<TraceStatus>(() => ({ state: 'off', samples: 0 }));

export const traceSettingsOf = ({ view }: Pick<Scene, 'view'>): TraceSettings => ({
  ...DEFAULT_TRACE_SETTINGS,
  ...view.trace,
});

export const setTracing = (traced: boolean): void => setView({ traced });

export const toggleTracing = (): void => setTracing(!currentScene().view.traced);

export function setTraceSettings(patch: Partial<TraceSettings>, options?: EditOptions): void {
  const given = Object.entries(patch).filter(([, value]) => value !== undefined);
  setView({ trace: { ...currentScene().view.trace, ...Object.fromEntries(given) } }, options);
}

/** The traced counterpart of a frame, with the objects posed for the shutter. Call it in the engine's turn. */
export function traceRequestFor(engine: Engine, scene: Scene, frame: Omit<FrameRequest, 'objects'>): TraceRequest {
  const trace = traceSettingsOf(scene);
  const shutter = trace.shutterSeconds > 0 ? { seconds: trace.shutterSeconds, steps: SHUTTER_STEPS } : undefined;
  return { ...frame, objects: engine.objects(scene, shutter), trace };
}

let tracedView: TracedView | undefined;

export const tracedPicture = ({ gpu }: Engine): TextureHandle | undefined =>
  tracedView?.gpu === gpu ? tracedView.picture : undefined;

/** False if anything stands in for the scene's own objects, as in a deviation map, a wipe or a running fit. */
const showsOwnObjects = ({ objects }: FrameRequest, own: readonly NodeObject[]): boolean =>
  objects.length === own.length &&
  objects.every(({ model, columnsPx }, index) => model === own[index].model && !columnsPx);

/**
 * Has the viewport's tracer follow a frame that was just drawn, if it is on. The tracer knows only the scene's `own`
 * objects, so it pauses for a frame that shows anything else. Call it in the engine's turn.
 */
export async function followWithTracer(
  engine: Engine,
  scene: Scene,
  own: readonly NodeObject[],
  frame: FrameRequest,
  calls: FrameCalls,
): Promise<void> {
  const isPlain = frame.settings.heatMap === 'off' && showsOwnObjects(frame, own);
  const wanted =
    scene.view.traced &&
    isPlain &&
    !bvhStore.getState().costMap &&
    sessionStore.getState().tool !== 'splats' &&
    frame.objects.length > 0;
  if (!wanted || tracedView?.gpu !== engine.gpu) {
    tracedView?.release();
    tracedView = undefined;
  }
  if (!wanted) return;
  tracedView ??= new (await import('./traced-view.ts')).TracedView(engine, calls, traceStore.setState);
  await tracedView.follow(traceRequestFor(engine, scene, frame));
}
