/** The pointer's two jobs in a comparison: choosing pairs of points, and reading the colour map. */
import type { Camera } from '../geometry/cameras/camera.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { latestOnly } from '../runtime/reaction.ts';
import type { SurfacePoint } from '../runtime/rays/picker.ts';
import { deviationAt } from '../workbench/compare/read-out.ts';
import { pick } from '../workbench/rays/pick.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { paintRuler } from './ruler.ts';
import type { Shapes } from './overlays/shapes.ts';
import type { Pointer, PointerTool } from './pointer-tool.ts';
import type { Point } from '../controls/screen.ts';

/** The two points of a pair have the same. */
export const PAIR_COLORS: readonly Vec3[] = [
  [1, 0.42, 0.42],
  [0.42, 0.85, 0.45],
  [0.45, 0.65, 1],
];

/** Marks the points so far, in the order moving, fixed, moving and so on, and hands on the next click. */
export function pairTool(
  workbench: Workbench,
  points: readonly Vec3[],
  onPick: (hit: SurfacePoint) => void,
): PointerTool {
  return {
    cursor: 'crosshair',
    paint(shapes: Shapes, camera: Camera) {
      PAIR_COLORS.forEach((color, pair) => paintRuler(shapes, camera, points.slice(2 * pair, 2 * pair + 2), color));
    },
    click({ inFrame }) {
      void workbench.jobs.alertOnFailure(pick(workbench, ...inFrame).then((hit) => hit && onPick(hit)));
    },
  };
}

export interface ReadOut {
  readonly at: Point;
  readonly distance: number;
}

/** Tells the deviation under the pointer, or under a tap. */
export function readOutTool(workbench: Workbench, onRead: (readOut: ReadOut | undefined) => void): PointerTool {
  const reads = latestOnly(workbench.jobs, async (pointer: Pointer | undefined) => {
    const found = pointer && deviationAt(workbench, await pick(workbench, ...pointer.inFrame));
    onRead(found && { at: pointer.at, distance: found.distance });
  });
  const read = (pointer: Pointer | undefined): void => reads.send(pointer);
  // A drag turns the camera, and the number would stay behind.
  const grab = (): undefined => {
    read(undefined);
  };
  return { cursor: 'crosshair', hover: read, click: read, grab };
}
