import { createStore } from 'zustand/vanilla';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SelectMode } from '../../geometry/splats/select-mode.ts';
import type { Transform } from '../../scene/document.ts';
import { perWorkbench, type Workbench } from '../../workbench/workbench.ts';
import type { GizmoMode } from '../gizmo/handles.ts';
import type { Pointer } from '../pointer-tool.ts';

export type OutlineShape = 'rectangle' | 'lasso' | 'brush';

export type SplatTool = OutlineShape | 'color' | 'sphere' | 'box' | GizmoMode | 'level' | 'ruler';

export interface SplatToolState {
  readonly tool: SplatTool;
  /** While no key is held. */
  readonly mode: SelectMode;
  readonly surface: boolean;
  readonly brushPx: number;
  readonly tolerance: number;
  /** Of the sphere or the box. Its scale is their half axes. */
  readonly volume?: Transform;
  readonly volumeGizmo: GizmoMode;
  /** Whether the volume shows what it would select, which it does from when it moves until that is taken up. */
  readonly volumePending: boolean;
  /** Where the selection's gizmo stands, and how it has been turned and scaled. */
  readonly frame?: Transform;
  /** Clicked so far, to level or to measure by. */
  readonly points: readonly Vec3[];
  /** Further clicks, whose points are not known yet. */
  readonly picks: readonly Promise<unknown>[];
}

export const BRUSH_PX = { min: 2, max: 300 } as const;

export const splatToolStore = perWorkbench(() =>
  createStore<SplatToolState>(() => ({
    tool: 'rectangle',
    mode: 'replace',
    surface: false,
    brushPx: 32,
    tolerance: 0.1,
    volumeGizmo: 'move',
    volumePending: false,
    points: [],
    picks: [],
  })),
);

export function modeOf(workbench: Workbench, { shift, mod }: Pick<Pointer, 'shift' | 'mod'>): SelectMode {
  if (shift) return mod ? 'intersect' : 'add';
  return mod ? 'subtract' : splatToolStore(workbench).getState().mode;
}
