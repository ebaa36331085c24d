import type { TraceSettings } from '../../geometry/rays/trace-settings.ts';
import type { EditOptions } from '../../scene/history.ts';
import type { Workbench } from '../workbench.ts';
import { setView } from './view-settings.ts';

export const setTracing = (workbench: Workbench, traced: boolean): void => setView(workbench, { traced });

export const toggleTracing = (workbench: Workbench): void => setTracing(workbench, !workbench.scene.view.traced);

export function setTraceSettings(workbench: Workbench, patch: Partial<TraceSettings>, options?: EditOptions): void {
  const given = Object.entries(patch).filter(([, value]) => value !== undefined);
  setView(workbench, { trace: { ...workbench.scene.view.trace, ...Object.fromEntries(given) } }, options);
}
