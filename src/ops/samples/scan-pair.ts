/** Two noisy scans of one shape that overlap in part, with the motion that brings them together. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { sampleTriangles } from '../../geometry/compare/sample-surface.ts';
import type { Surface } from '../../geometry/compare/surface.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { transformPoints } from '../../geometry/meshes/merge-triangles.ts';
import { polar, tessellate, TURN } from './surface.ts';

export interface ScanPair {
  readonly moving: Surface;
  readonly fixed: Surface;
  /** It puts `moving` onto `fixed`. */
  readonly motion: mat4.Mat4;
}

export interface ScanSettings {
  readonly seed: number;
  /** In each scan. */
  readonly points: number;
  /** The share of each scan that the other has seen too. */
  readonly overlap: number;
  /** The standard deviation along each axis, as a share of the shape's longest side. */
  readonly noise: number;
}

/** A closed, lumpy stone about two units across, with no symmetry. */
export const lumpyStone = (rows = 64): TriangleMesh =>
  tessellate(
    (u, v) => {
      const [x, y, z] = polar(Math.sin(Math.PI * v), TURN * (u % 1), Math.cos(Math.PI * v));
      const radius =
        1 + 0.2 * Math.sin(3 * x + 1) * Math.cos(2 * y + z) + 0.12 * Math.sin(5 * z + 3 * y) * Math.sin(4 * x);
      return [radius * x, 0.8 * radius * y, 0.7 * radius * z];
    },
    2 * rows,
    rows,
  );

/** The shape is cut across a random direction. The moving scan gets a random turn, and a shift of about the shape's size. */
export function scanPair(shape: TriangleMesh, { seed, points, overlap, noise }: ScanSettings): ScanPair {
  const random = seededRandom(seed);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(TURN * random());
  const anyVector = (): vec3.Vec3 => [normal(), normal(), normal()];
  const size = bounds.longestSide(bounds.ofPositions(shape.positions));
  const [x, y, z] = anyVector();
  const seen = 1 / (2 - overlap);
  const total = Math.ceil(points / seen);

  // Each scan has a sampling of its own, so that they share no point.
  const [first, second] = [1, -1].map((side, scan) => {
    const all = sampleTriangles(shape, total, 2 * seed + scan);
    const along = new Float32Array(all.length / 3).map(
      (_, i) => side * (x * all[3 * i] + y * all[3 * i + 1] + z * all[3 * i + 2]),
    );
    const cut = along.toSorted()[points - 1];
    const kept = new Float32Array(3 * points);
    for (let i = 0, end = 0; end < kept.length; i++)
      if (along[i] <= cut)
        for (let axis = 0; axis < 3; axis++) kept[end++] = all[3 * i + axis] + noise * size * normal();
    return kept;
  });
  const turn = [...anyVector(), normal()];
  const [qx, qy, qz, qw] = turn.map((value) => value / Math.hypot(...turn));
  const motion = mat4.compose(vec3.scale(anyVector(), size), [qx, qy, qz, qw], [1, 1, 1]);
  const surfaceOfPoints = (given: Float32Array, matrix: mat4.Mat4): Surface => {
    const origin = mat4.transformPoint(matrix, bounds.center(bounds.ofPositions(given)));
    const positions = new Float32Array(given.length);
    transformPoints(mat4.multiply(mat4.translation(vec3.scale(origin, -1)), matrix), given, positions);
    return { positions, indices: new Uint32Array(0), origin, up: [0, 1, 0] };
  };
  return { moving: surfaceOfPoints(first, mat4.invert(motion)), fixed: surfaceOfPoints(second, mat4.IDENTITY), motion };
}

/** The angle of the turn by which two motions differ. */
export function degreesApart(a: mat4.Mat4, b: mat4.Mat4): number {
  const axes = (m: mat4.Mat4): number[] => [0, 1, 2].flatMap((axis) => vec3.normalize(mat4.column(m, axis)));
  const others = axes(b);
  const apart = Math.hypot(...axes(a).map((value, i) => value - others[i]));
  return (360 / Math.PI) * Math.asin(Math.min(1, apart / Math.sqrt(8)));
}
