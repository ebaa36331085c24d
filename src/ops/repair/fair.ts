/** Moves the inner points of a patch to where the surface is smoothest. */
import { clamp } from '../../geometry/maths/clamp.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import { cotangentAt, type Patch } from './patch.ts';

/** Weights stay within these, so that a badly shaped face can neither fold the patch nor slow the solver. */
const WEIGHTS = { min: 0.02, max: 10 };
const MAX_STEPS = 1500;
const TOLERANCE = 1e-7;

/** The faces around a hole. They name the rim's points as the patch does, and their own after all of the patch's. */
export interface Collar {
  readonly points: readonly Vec3[];
  readonly corners: readonly number[];
}

type Operator = (values: Float64Array, result: Float64Array) => void;

/** The cotangent Laplacian, and the area that each point stands for. */
function laplacianOf(points: readonly Vec3[], corners: readonly number[]): { apply: Operator; areas: Float64Array } {
  const [starts, ends] = [Uint32Array.from(corners), Uint32Array.from(corners, (_, i) => corners[nextCorner(i)])];
  const areas = new Float64Array(points.length);
  const weights = Float64Array.from(corners, (start, i) => {
    const [a, b, apex] = [start, ends[i], ends[nextCorner(i)]].map((each) => points[each]);
    areas[start] += vec3.length(vec3.cross(vec3.subtract(a, apex), vec3.subtract(b, apex))) / 6;
    return clamp(cotangentAt(apex, a, b), WEIGHTS.min, WEIGHTS.max);
  });
  const apply: Operator = (values, result) => {
    result.fill(0);
    for (let i = 0; i < weights.length; i++) {
      const pull = weights[i] * (values[starts[i]] - values[ends[i]]);
      result[starts[i]] += pull;
      result[ends[i]] -= pull;
    }
  };
  return { apply, areas };
}

/** By conjugate gradients, changes the values from `first` up to `end` so that the operator gives zero there. */
function settle(operator: Operator, values: Float64Array, first: number, end: number): void {
  const [residual, direction, image] = [0, 1, 2].map(() => new Float64Array(values.length));
  const dot = (a: Float64Array, b: Float64Array): number => {
    let sum = 0;
    for (let i = first; i < end; i++) sum += a[i] * b[i];
    return sum;
  };
  operator(values, image);
  for (let i = first; i < end; i++) direction[i] = residual[i] = -image[i];
  let error = dot(residual, residual);
  for (let step = 0, goal = TOLERANCE ** 2 * error; step < MAX_STEPS && error > goal; step++) {
    operator(direction, image);
    const length = error / dot(direction, image);
    if (!Number.isFinite(length)) return;
    for (let i = first; i < end; i++) {
      values[i] += length * direction[i];
      residual[i] -= length * image[i];
    }
    const kept = dot(residual, residual) / error;
    error *= kept;
    for (let i = first; i < end; i++) direction[i] = residual[i] + kept * direction[i];
  }
}

/** With a collar, the patch bends least, and carries on the slope of that. Without one it is taut, like a soap film. */
export function fair(patch: Patch, collar?: Collar): void {
  const { points, rimCount } = patch;
  if (points.length === rimCount) return;
  const all = [...points, ...(collar?.points ?? [])];
  const { apply, areas } = laplacianOf(all, [...patch.corners, ...(collar?.corners ?? [])]);
  const curvature = new Float64Array(all.length);
  const leastArea = areas.subarray(0, points.length).reduce((sum, area) => sum + area) / points.length / 10;
  const bending: Operator = (values, result) => {
    apply(values, curvature);
    for (let i = 0; i < points.length; i++) curvature[i] /= Math.max(areas[i], leastArea);
    apply(curvature.fill(0, points.length), result);
  };
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const values = Float64Array.from(all, (point) => point[axis]);
    settle(collar ? bending : apply, values, rimCount, points.length);
    return values;
  });
  for (let i = rimCount; i < points.length; i++) points[i] = [x[i], y[i], z[i]];
}
