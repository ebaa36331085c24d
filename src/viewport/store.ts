import { createStore } from 'zustand/vanilla';
import type { Camera } from '../geometry/cameras/camera.ts';
import type { SurfacePoint } from '../runtime/rays/picker.ts';
import type { MeasurementKind } from '../items/measurements/kind.ts';
import { perWorkbench, type Workbench } from '../workbench/workbench.ts';
import type { PointerTool } from './pointer-tool.ts';

export interface Measuring {
  readonly kind: MeasurementKind;
  /** The points clicked so far. */
  readonly hits: readonly SurfacePoint[];
}

export interface ViewportState extends Measuring {
  /** The last has the pointer. With none, clicks select objects and the gizmo moves them. */
  readonly tools: readonly PointerTool[];
  /** The camera of the picture on the screen, in CSS pixels, for what the page lays over it. */
  readonly camera?: Camera;
}

export const viewportStore = perWorkbench(() =>
  createStore<ViewportState>(() => ({ tools: [], kind: 'distance', hits: [] })),
);

/** Gives the viewport's pointer to `tool` until the function that it returns is called. */
export function takePointer(workbench: Workbench, tool: PointerTool): () => void {
  viewportStore(workbench).setState(({ tools }) => ({ tools: [...tools, tool] }));
  return () => viewportStore(workbench).setState(({ tools }) => ({ tools: tools.filter((other) => other !== tool) }));
}
