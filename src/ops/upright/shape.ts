/** A sample of points as small patches of surface, one for each occupied cell of a grid. */
import { leastEigenvector } from '../../geometry/maths/linear.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** The shape's unit of length is the distance from its middle within which this share of the points lie. */
const CORE_SHARE = 0.8;
/** Points beyond this many units are far surroundings, such as sky, and get no patch. */
const REACH = 2;
const FINEST_CELL = 1 / 16;
/** Cells grow until they hold this many points on average. */
const POINTS_PER_CELL = 2.5;
const FEWEST_NEIGHBOURS = 5;
/** A patch is flat if less than this share of its neighbours' variance lies along its normal. */
const FLATNESS = 0.06;

export interface Patch {
  readonly at: Vec3;
  /** Of unit length, to either side. Absent where the surface is not flat. */
  readonly normal?: Vec3;
}

export interface Shape {
  /** A position in the file is `middle` plus `unit` times a position in the shape. */
  readonly middle: Vec3;
  readonly unit: number;
  /** All of the sample. */
  readonly points: readonly Vec3[];
  /** They weigh a surface by its area, however densely it was captured. */
  readonly patches: readonly Patch[];
  readonly cell: number;
}

/** The values that these shares of all the values lie below. */
export function quantiles(values: ArrayLike<number>, ...shares: number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))]);
}

/** A typed array, since this runs for every point and every direction that is tried. */
export function heightsAlong(points: readonly Vec3[], direction: Vec3): Float64Array {
  const heights = new Float64Array(points.length);
  for (let i = 0; i < points.length; i++) heights[i] = vec3.dot(points[i], direction);
  return heights;
}

export const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The direction in which the points spread least, and the share of their variance that lies along it. */
export function fitPlane(points: readonly Vec3[]): { normal: Vec3; thickness: number } {
  const [mean, spread] = [new Float64Array(3), new Float64Array(9)];
  for (const point of points) for (let i = 0; i < 3; i++) mean[i] += point[i] / points.length;
  for (const point of points)
    for (let i = 0; i < 3; i++)
      for (let j = 0; j < 3; j++) spread[3 * i + j] += (point[i] - mean[i]) * (point[j] - mean[j]);
  const normal = vec3.at(leastEigenvector(spread), 0);
  // The matrix is left with its eigenvalues on the diagonal.
  return { normal, thickness: Math.min(spread[0], spread[4], spread[8]) / (spread[0] + spread[4] + spread[8]) };
}

const ROW = 256;
const cellKey = (point: Vec3, cell: number): number =>
  Math.floor(point[0] / cell) + ROW * (Math.floor(point[1] / cell) + ROW * Math.floor(point[2] / cell));
const AROUND = Array.from({ length: 27 }, (_, i) =>
  cellKey([(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1], 1),
);

function gatherCells(
  points: readonly Vec3[],
  cell: number,
): Map<number, { at: [number, number, number]; count: number }> {
  const cells: ReturnType<typeof gatherCells> = new Map();
  for (const point of points) {
    const key = cellKey(point, cell);
    let mean = cells.get(key);
    if (!mean) cells.set(key, (mean = { at: [0, 0, 0], count: 0 }));
    mean.count++;
    for (let axis = 0; axis < 3; axis++) mean.at[axis] += (point[axis] - mean.at[axis]) / mean.count;
  }
  return cells;
}

/** Returns undefined if nearly all the points lie in one place. */
export function shapeOf(sample: Float64Array): Shape | undefined {
  const given: Vec3[] = [];
  for (let i = 0; i < sample.length / 3; i++) given.push(vec3.at(sample, i));
  const middle = vec3.at(
    AXES.map((axis) => quantiles(heightsAlong(given, axis), 0.5)[0]),
    0,
  );
  const offsets = given.map((point) => vec3.subtract(point, middle));
  const [unit] = quantiles(
    offsets.map((offset) => Math.sqrt(vec3.dot(offset, offset))),
    CORE_SHARE,
  );
  if (!(unit > 0 && Number.isFinite(unit))) return undefined;
  const points = offsets.map((offset) => vec3.scale(offset, 1 / unit));
  const near = points.filter((point) => vec3.dot(point, point) < REACH ** 2);

  let cell = FINEST_CELL;
  let cells = gatherCells(near, cell);
  while (cell < 1 && cells.size * POINTS_PER_CELL > near.length) cells = gatherCells(near, (cell *= 1.3));
  const patches = Array.from(cells, ([key, own]): Patch => {
    const neighbours: Vec3[] = [];
    for (const step of AROUND) {
      const other = cells.get(key + step);
      if (other) neighbours.push(other.at);
    }
    const plane = neighbours.length >= FEWEST_NEIGHBOURS ? fitPlane(neighbours) : undefined;
    return { at: own.at, normal: plane && plane.thickness < FLATNESS ? plane.normal : undefined };
  });
  return { middle, unit, points, patches, cell };
}
