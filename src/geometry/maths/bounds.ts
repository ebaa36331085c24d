import { column, type Mat4 } from './mat4.ts';
import { add, length, scale, subtract, type Vec3 } from './vec3.ts';

/** An axis-aligned box. */
export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export const EMPTY: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };

export const isEmpty = (box: Bounds): boolean => !(box.min[0] <= box.max[0]);
export const center = (box: Bounds): Vec3 => scale(add(box.min, box.max), 0.5);
export const size = (box: Bounds): Vec3 => (isEmpty(box) ? [0, 0, 0] : subtract(box.max, box.min));
export const longestSide = (box: Bounds): number => Math.max(...size(box));

export function union(a: Bounds, b: Bounds): Bounds {
  return {
    min: [Math.min(a.min[0], b.min[0]), Math.min(a.min[1], b.min[1]), Math.min(a.min[2], b.min[2])],
    max: [Math.max(a.max[0], b.max[0]), Math.max(a.max[1], b.max[1]), Math.max(a.max[2], b.max[2])],
  };
}

export function corners({ min, max }: Bounds): Vec3[] {
  return Array.from({ length: 8 }, (_, i) => [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]]);
}

/** The box around a transformed box. */
export function transform(box: Bounds, matrix: Mat4): Bounds {
  if (isEmpty(box)) return EMPTY;
  return {
    min: [extreme(box, matrix, 0, -1), extreme(box, matrix, 1, -1), extreme(box, matrix, 2, -1)],
    max: [extreme(box, matrix, 0, 1), extreme(box, matrix, 1, 1), extreme(box, matrix, 2, 1)],
  };
}

/** One coordinate of the transformed corner that lies farthest to one side (Arvo 1990). */
function extreme({ min, max }: Bounds, matrix: Mat4, axis: number, side: 1 | -1): number {
  let sum = 0;
  for (let own = 0; own < 3; own++) {
    const slope = matrix[4 * own + axis];
    sum += slope * (side * slope > 0 ? max[own] : min[own]);
  }
  return sum + matrix[12 + axis];
}

/** The largest dot product of a direction with any point of a transformed box. */
export function reachAlong({ min, max }: Bounds, matrix: Mat4, direction: Vec3): number {
  let reach = 0;
  for (let at = 0, own = 0; at < 16; at += 4, own++) {
    const slope = direction[0] * matrix[at] + direction[1] * matrix[at + 1] + direction[2] * matrix[at + 2];
    reach += own === 3 ? slope : slope * (slope > 0 ? max[own] : min[own]);
  }
  return reach;
}

const AXIS_ORDERS = ['012', '021', '102', '120', '201', '210'].map((order) => Array.from(order, Number));

/** The sides of a transformed box, each listed under the axis that it runs most nearly along. Tilting it changes none. */
export function ownSize(box: Bounds, matrix: Mat4): Vec3 {
  const axes = [0, 1, 2].map((axis) => column(matrix, axis));
  const alignment = (order: number[]): number =>
    order.reduce((sum, own, world) => sum + Math.abs(axes[own][world]) / (length(axes[own]) || 1), 0);
  const nearest = AXIS_ORDERS.reduce((best, order) => (alignment(order) > alignment(best) ? order : best));
  const [x, y, z] = nearest.map((own) => size(box)[own] * length(axes[own]));
  return [x, y, z];
}

/** Of tightly packed points, leaving out those that are not finite. */
export function ofPositions(positions: ArrayLike<number>): Bounds {
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    if (!Number.isFinite(positions[i] + positions[i + 1] + positions[i + 2])) continue;
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[i + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

/** The least and the greatest product of a position with `up`. */
export function heightRange(positions: Float32Array, up: Vec3): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < positions.length; i += 3) {
    const height = up[0] * positions[i] + up[1] * positions[i + 1] + up[2] * positions[i + 2];
    low = Math.min(low, height);
    high = Math.max(high, height);
  }
  return [low, high];
}

/** The point itself, if it is in the box. */
export function nearestWithin({ min, max }: Bounds, point: Vec3): Vec3 {
  const along = (axis: number): number => Math.max(min[axis], Math.min(max[axis], point[axis]));
  return [along(0), along(1), along(2)];
}
