import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import type { FrameRequest } from '../frame/request.ts';

export interface TraceRequest extends FrameRequest {
  readonly trace: TraceSettings;
  /** Leaves out the background and the backdrop. Shadows on the ground become black of some opacity. */
  readonly transparent?: boolean;
}

/** The line of the memory report that all of the tracer's own memory counts under. */
export const OWNER = 'tracer';
