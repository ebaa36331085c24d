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

export interface PrintingApi {
  /** Puts a copy in a mesh's place whose faults are mended where they are, and whose other triangles are as they were. */
  repair(id: NodeId, options?: RepairOptions): Promise<RepairReport>;
  /** A mesh's holes, the largest first. `repair` takes their places in this list. */
  holes(id: NodeId, options?: HolesOptions): Promise<Hole[]>;
  /** Puts a copy in a mesh's place that lacks the connected piece nearest to a point of the world. */
  deleteShell(id: NodeId, point: Vec3, options?: MendOptions): Promise<RepairReport>;
  /** Stands a mesh on the ground, on the face that is nearest to a point of the world. */
  layFlat(id: NodeId, point: Vec3, options?: Scope): Promise<void>;
  /** Puts two closed halves in a solid's place: the one behind the plane, and the one that its normal points to. */
  cut(id: NodeId, options?: CutOptions): Promise<ShapeReport[]>;
  /** Puts the union or the intersection of solids in their place, or the first without the others. */
  combine(operation: BooleanOperation, ids: readonly NodeId[], options?: PrintOptions): Promise<ShapeReport>;
  /** Colours a mesh in the viewport by its overhangs, or by the thickness of its walls. */
  printMap(id: NodeId, kind: PrintMapKind, options?: PrintMapOptions): Promise<PrintMapFigures>;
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
