import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import type { TraceStatus } from '../../runtime/state.ts';
import { traceSettingsOf } from '../../runtime/trace-request.ts';
import { setEnvironment, type EnvironmentPatch } from '../view/environment.ts';
import { setTraceSettings, setTracing } from '../view/trace.ts';
import type { Workbench } from '../workbench.ts';

/** Path tracing. See docs/reference/tracing.md. */
export interface TracingApi {
  /** Turns the viewport into the path tracer, or back. `idle` then waits for its first picture, not for its last. */
  setTracing(on: boolean): void;
  /** Returns what the viewport's path tracer is doing, and how many samples it has. */
  traceStatus(): TraceStatus;
  /** Returns all the settings of the path tracer. */
  traceSettings(): TraceSettings;
  /** Changes any of them. */
  setTraceSettings(settings: Partial<TraceSettings>): void;
  /** Changes how an opened .hdr or .exr file lights the scene. `null` goes back to the studio. */
  setEnvironment(settings: EnvironmentPatch | null): void;
}

export const tracingApi = (workbench: Workbench): TracingApi => ({
  setTracing: (traced) => setTracing(workbench, traced),
  traceStatus: () => ({ ...workbench.session.getState().trace }),
  traceSettings: () => traceSettingsOf(workbench.scene),
  setTraceSettings: (settings) => setTraceSettings(workbench, settings),
  setEnvironment: (settings) => setEnvironment(workbench, settings),
});
