/** Lays triangles, points and splats into a grid of cells. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { transformPoints } from '../../geometry/meshes/merge-triangles.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';

/** Takes an opaque area at a point, both in cells. */
export type Cover = (x: number, y: number, z: number, layers: number) => void;

/** Samples this far apart, in cells, leave no gap in a surface. */
const SPACING = 0.7;
/** A triangle with a longer edge is halved, so that what lies outside the grid is soon dropped. */
const LONGEST_EDGE = 128;
/** A splat that is wider than this many cells is sky or distant blur, and nothing to bump into. */
const WIDEST_DEVIATION = 24;
/** A splat is sampled out to this many deviations. */
const REACH = 2;
/** A sample of a large splat that covers less of its cell is passed over. Such samples are most of the work. */
const FAINTEST = 0.01;

function coverTriangle(cover: Cover, size: Vec3, corners: readonly Vec3[]): void {
  const isOutside = (side: number, axis: number): boolean =>
    corners.every((corner) => corner[axis] < 0) || corners.every((corner) => corner[axis] > side);
  if (size.some(isOutside)) return;
  // Each corner, by the length of the edge opposite it.
  const [[shortest, a], [, b], [longest, c]] = corners
    .map((corner, at) => [vec3.distance(corners[(at + 1) % 3], corners[(at + 2) % 3]), corner] as const)
    .sort(([one], [other]) => one - other);
  if (longest > LONGEST_EDGE && longest < Infinity) {
    for (const end of [a, b]) coverTriangle(cover, size, [end, vec3.between(a, b, 0.5), c]);
    return;
  }
  const rows = Math.ceil(Math.min(longest, LONGEST_EDGE) / SPACING) || 1;
  for (let row = 0; row <= rows; row++) {
    const [from, to] = [vec3.between(a, b, row / rows), vec3.between(a, c, row / rows)];
    const steps = Math.ceil((Math.min(shortest, LONGEST_EDGE) * row) / rows / SPACING) || 1;
    for (let step = 0; step <= steps; step++) {
      const share = step / steps;
      cover(
        from[0] + share * (to[0] - from[0]),
        from[1] + share * (to[1] - from[1]),
        from[2] + share * (to[2] - from[2]),
        Infinity,
      );
    }
  }
}

/** Its triangles and points are solid. Lines and hair are not. `size` is the grid's. */
export function coverMeshes(
  cover: Cover,
  size: Vec3,
  { placements, primitives }: Model,
  gridFromModel: mat4.Mat4,
): void {
  for (const { primitive, modelFromPrimitive } of placements) {
    const { kind, positions, indices } = primitives[primitive];
    if (kind !== 'triangles' && kind !== 'points') continue;
    const inGrid = new Float64Array(positions.length);
    transformPoints(mat4.multiply(gridFromModel, modelFromPrimitive), positions, inGrid);
    for (let at = 0; at < inGrid.length; at += 3) cover(inGrid[at], inGrid[at + 1], inGrid[at + 2], Infinity);
    if (kind === 'points') continue;
    const spans = (from: number, to: number): boolean =>
      Math.abs(inGrid[from] - inGrid[to]) +
        Math.abs(inGrid[from + 1] - inGrid[to + 1]) +
        Math.abs(inGrid[from + 2] - inGrid[to + 2]) >
      1;
    for (let at = 0; at < indices.length; at += 3) {
      // The corners alone cover a small one.
      if (spans(3 * indices[at], 3 * indices[at + 1]) || spans(3 * indices[at], 3 * indices[at + 2]))
        coverTriangle(
          cover,
          size,
          [0, 1, 2].map((corner) => vec3.at(inGrid, indices[at + corner])),
        );
    }
  }
}

/** One of the axes of a rotation that is given as w, x, y, z, of any length. */
function axisOf(rotations: Float32Array, splat: number, axis: number): Vec3 {
  const at = 4 * splat + 1;
  const [w, own] = [rotations[at - 1], rotations[at + axis]];
  const [next, last] = [rotations[at + ((axis + 1) % 3)], rotations[at + ((axis + 2) % 3)]];
  const twice = 2 / (w * w + own * own + next * next + last * last);
  const parts = [
    1 - twice * (next * next + last * last),
    twice * (own * next + w * last),
    twice * (own * last - w * next),
  ];
  return [parts[(3 - axis) % 3], parts[(4 - axis) % 3], parts[(5 - axis) % 3]];
}

/** A splat counts as the flat Gaussian over its two longest axes, whose opaque area is 2π times their deviations and its opacity. */
export function coverSplats(cover: Cover, block: SplatBlock, gridFromModel: mat4.Mat4): void {
  const { count, logScales, rotations, opacities } = block;
  const centers = new Float64Array(3 * count);
  transformPoints(gridFromModel, block.positions.subarray(0, 3 * count), centers);
  const cellsPerUnit = mat4.meanScale(gridFromModel);
  const stepFromAxis = gridFromModel.map((value) => (value * SPACING) / cellsPerUnit);
  for (let splat = 0; splat < count; splat++) {
    const at = 3 * splat;
    const [x, y, z] = [centers[at], centers[at + 1], centers[at + 2]];
    const [first, second, third] = [logScales[at], logScales[at + 1], logScales[at + 2]];
    const thinnest = first <= second && first <= third ? 0 : second <= third ? 1 : 2;
    const [axisU, axisV] = [(thinnest + 1) % 3, (thinnest + 2) % 3];
    const deviationU = cellsPerUnit * Math.exp(logScales[at + axisU]);
    const deviationV = cellsPerUnit * Math.exp(logScales[at + axisV]);
    if (!(Math.max(deviationU, deviationV) <= WIDEST_DEVIATION)) continue;
    const [stepsU, stepsV] = [Math.floor((REACH * deviationU) / SPACING), Math.floor((REACH * deviationV) / SPACING)];
    // The width that a sample stands for along each axis.
    const widthU = stepsU > 0 ? SPACING : Math.sqrt(2 * Math.PI) * deviationU;
    const widthV = stepsV > 0 ? SPACING : Math.sqrt(2 * Math.PI) * deviationV;
    const layers = opacities[splat] * widthU * widthV;
    if (stepsU + stepsV === 0 || layers < FAINTEST) {
      cover(x, y, z, layers);
      continue;
    }
    const u = mat4.transformDirection(stepFromAxis, axisOf(rotations, splat, axisU));
    const v = mat4.transformDirection(stepFromAxis, axisOf(rotations, splat, axisV));
    const [fadeU, fadeV] = [stepsU && 0.5 * (SPACING / deviationU) ** 2, stepsV && 0.5 * (SPACING / deviationV) ** 2];
    for (let i = -stepsU; i <= stepsU; i++) {
      const inRow = layers * Math.exp(-fadeU * i * i);
      for (let j = 0; j <= stepsV; j++) {
        const here = inRow * Math.exp(-fadeV * j * j);
        if (here < FAINTEST) break;
        for (let side = j; side >= -j; side -= 2 * j || 1)
          cover(x + i * u[0] + side * v[0], y + i * u[1] + side * v[1], z + i * u[2] + side * v[2], here);
      }
    }
  }
}
