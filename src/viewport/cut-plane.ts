import * as bounds from '../geometry/maths/bounds.ts';
import * as quat from '../geometry/maths/quat.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { ACTIVE_COLOR } from './overlays/palette.ts';
import type { PointerTool } from './pointer-tool.ts';

const CELLS = 16;

/** Draws a plane as a grid that the scene hides. `box` is what it cuts, turned so that the unit normal is +Y. */
export function planePainter(normal: Vec3, box: bounds.Bounds, level: number): PointerTool['paint'] {
  const [margin, turn] = [0.08 * bounds.longestSide(box), quat.inverse(quat.between(normal, [0, 1, 0]))];
  const along = (axis: number, step: number): number =>
    box.min[axis] - margin + ((box.max[axis] - box.min[axis] + 2 * margin) * step) / CELLS;
  const at = (x: number, z: number): Vec3 => quat.rotate(turn, [along(0, x), level, along(2, z)]);
  return (shapes, camera) => {
    for (let step = 0; step <= CELLS; step++) {
      const [widthPx, alpha] = step % CELLS === 0 ? [2, 1] : [1, 0.55];
      shapes.segment(camera, at(step, 0), at(step, CELLS), widthPx, [...ACTIVE_COLOR, alpha]);
      shapes.segment(camera, at(0, step), at(CELLS, step), widthPx, [...ACTIVE_COLOR, alpha]);
    }
  };
}
