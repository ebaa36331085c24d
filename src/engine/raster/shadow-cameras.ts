/** The cameras through which shadow maps are drawn. Each has a square picture. */
import { lookAt, type Camera } from '../../geometry/cameras/camera.ts';
import type { Light } from '../../geometry/looks/light.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

export const MAP_SIDE = 1024;

/** The share of its size that stays clear around the box, so that filters find nothing at a map's rim. */
const MARGIN = 0.02;
/** A cube's faces overlap a little, for the same reason. */
const CUBE_SLOPE = 1 + MARGIN;
/** In the order in which `lightPassed` in `shaders/raster/shadows.wesl` chooses among them. */
const CUBE_FACES: readonly Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];
/** One map covers a cone up to this tangent of its half angle. */
const WIDEST_SLOPE = 2;

const UP: Vec3 = [0, 1, 0];

/** Orthographic, along a direction, and just large enough for the box. */
export function parallelCamera(box: bounds.Bounds, direction: Vec3): Camera {
  const worldFromAxes = lookAt([0, 0, 0], direction, UP);
  const [across, down, deep] = bounds.size(bounds.transform(box, mat4.invert(worldFromAxes)));
  const margin = MARGIN * bounds.longestSide(box);
  const position = vec3.subtract(bounds.center(box), vec3.scale(direction, deep / 2 + 2 * margin));
  const focal = MAP_SIDE / (Math.max(across, down) + 2 * margin);
  return {
    worldFromView: [...worldFromAxes.slice(0, 12), ...position, 1],
    width: MAP_SIDE,
    height: MAP_SIDE,
    fx: focal,
    fy: focal,
    near: margin,
    orthographic: { far: deep + 3 * margin },
  };
}

/** One camera if that can see all that the light reaches in the box, and otherwise the six of a cube. */
export function camerasOfLight({ kind, position, direction, coneDegrees }: Light, box: bounds.Bounds): Camera[] {
  if (kind === 'sun') return [parallelCamera(box, direction)];
  const radius = vec3.length(bounds.size(box)) / 2;
  const along = (axis: Vec3, slope: number): Camera => {
    const focal = MAP_SIDE / (2 * slope);
    const worldFromView = [...lookAt([0, 0, 0], axis, UP).slice(0, 12), ...position, 1];
    return { worldFromView, width: MAP_SIDE, height: MAP_SIDE, fx: focal, fy: focal, near: 1e-3 * radius };
  };
  const toBox = vec3.subtract(bounds.center(box), position);
  const boxSlope = radius / Math.sqrt(Math.max(0, vec3.dot(toBox, toBox) - radius ** 2));
  const coneSlope = kind === 'spot' && coneDegrees < 180 ? Math.tan((coneDegrees * Math.PI) / 360) : Infinity;
  if (Math.min(boxSlope, coneSlope) > WIDEST_SLOPE) return CUBE_FACES.map((axis) => along(axis, CUBE_SLOPE));
  return [boxSlope < coneSlope ? along(toBox, boxSlope) : along(direction, Math.max(1e-3, coneSlope))];
}
