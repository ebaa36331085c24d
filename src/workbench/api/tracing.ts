import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { setEnvironment, type EnvironmentPatch } from '../view/environment.ts';
import { setTraceSettings, setTracing, traceSettingsOf, traceStore } from '../view/trace.ts';
import type { TraceStatus } from '../view/traced-view.ts';

export interface TracingApi {
  /** Turns the viewport into the path tracer, or back. `idle` then waits for its first picture, not for its last. */
  setTracing(on: boolean): void;
  traceStatus(): TraceStatus;
  traceSettings(): TraceSettings;
  setTraceSettings(settings: Partial<TraceSettings>): void;
  /** Changes how an opened .hdr or .exr file lights the scene. `null` goes back to the studio. */
  setEnvironment(settings: EnvironmentPatch | null): void;
}

export const tracingApi: TracingApi = {
  setTracing,
  traceStatus: () => ({ ...traceStore.getState() }),
  traceSettings: () => traceSettingsOf(currentScene()),
  setTraceSettings: (settings) => setTraceSettings(settings),
  setEnvironment: (settings) => setEnvironment(settings),
};
