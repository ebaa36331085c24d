import type { FrameRequest } from '../engine/frame/request.ts';
import type { TraceRequest } from '../engine/trace/request.ts';
import { DEFAULT_TRACE_SETTINGS, type TraceSettings } from '../geometry/rays/trace-settings.ts';
import type { Scene } from '../scene/document.ts';
import { drawListOf } from './draw-list.ts';
import type { Engine } from './engine.ts';

/** Poses within the shutter's time. Things move in straight lines between them. */
const SHUTTER_STEPS = 5;

export const traceSettingsOf = ({ view }: Pick<Scene, 'view'>): TraceSettings => ({
  ...DEFAULT_TRACE_SETTINGS,
  ...view.trace,
});

/** The traced counterpart of a frame, with the objects posed for the shutter. Call it in the engine's turn. */
export function traceRequestFor(engine: Engine, frame: Omit<FrameRequest, 'objects'>): TraceRequest {
  const trace = traceSettingsOf(engine.runtime.scene);
  const shutter = trace.shutterSeconds > 0 ? { seconds: trace.shutterSeconds, steps: SHUTTER_STEPS } : undefined;
  return { ...frame, objects: drawListOf(engine, shutter).objects, trace };
}
