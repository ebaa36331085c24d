import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { BooleanOperation } from '../../geometry/meshes/repair-request.ts';
import type { Hole } from '../../ops/repair/repair-model.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Scope } from '../node-model.ts';
import type { PrintMapOptions } from '../print/maps.ts';
import type { PrintOptions } from '../print/scale.ts';
import type { CutOptions, ShapeReport } from '../print/shape.ts';
import { endPrintMap, type PrintMapFigures, type PrintMapKind } from '../print/store.ts';
import type { HolesOptions, MendOptions, RepairOptions, RepairReport } from '../repair/mend.ts';
import type { Workbench } from '../workbench.ts';

/** Repairing and printing. See docs/reference/repair.md and docs/reference/printing.md. */
export interface PrintingApi {
  /** Replaces a mesh with a copy whose faults are mended. All other triangles stay as they were. */
  repair(id: NodeId, options?: RepairOptions): Promise<RepairReport>;
  /** Lists a mesh's holes, the largest first, in its file's coordinates. `repair` takes their places in this list. */
  holes(id: NodeId, options?: HolesOptions): Promise<Hole[]>;
  /** Replaces a mesh with a copy that lacks the connected piece nearest to a point of the world. */
  deleteShell(id: NodeId, point: Vec3, options?: MendOptions): Promise<RepairReport>;
  /** Stands a mesh on the ground, on the face that is nearest to a point of the world. */
  layFlat(id: NodeId, point: Vec3, options?: Scope): Promise<void>;
  /** Cuts a solid into two closed halves. It returns first the half behind the plane, and then the other. */
  cut(id: NodeId, options?: CutOptions): Promise<ShapeReport[]>;
  /** Replaces solids with their union, their intersection, or what is left of the first without the others. */
  combine(operation: BooleanOperation, ids: readonly NodeId[], options?: PrintOptions): Promise<ShapeReport>;
  /** Colours a mesh in the viewport by its overhangs, or by the thickness of its walls. */
  printMap(id: NodeId, kind: PrintMapKind, options?: PrintMapOptions): Promise<PrintMapFigures>;
  /** Removes the colours of `printMap`. */
  endPrintMap(): void;
}

export function printingApi(workbench: Workbench): PrintingApi {
  const { jobs } = workbench;
  return {
    repair: (...given) =>
      jobs.track(import('../repair/mend.ts').then(({ repairNode }) => repairNode(workbench, ...given))),
    holes: (...given) => jobs.track(import('../repair/mend.ts').then(({ holesOf }) => holesOf(workbench, ...given))),
    deleteShell: (...given) =>
      jobs.track(import('../repair/mend.ts').then(({ deleteShell }) => deleteShell(workbench, ...given))),
    layFlat: (...given) =>
      jobs.track(import('../print/lay-flat.ts').then(({ layFlat }) => layFlat(workbench, ...given))),
    cut: (...given) => jobs.track(import('../print/shape.ts').then(({ cutNode }) => cutNode(workbench, ...given))),
    combine: (...given) =>
      jobs.track(import('../print/shape.ts').then(({ combineNodes }) => combineNodes(workbench, ...given))),
    printMap: (...given) =>
      jobs.track(import('../print/maps.ts').then(({ showPrintMap }) => showPrintMap(workbench, ...given))),
    endPrintMap: () => endPrintMap(workbench),
  };
}
