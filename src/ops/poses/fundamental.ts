/** The fundamental matrix of two photos, which needs no knowledge of their lenses. */
import { leastEigenvector, nullSpace } from '../../geometry/maths/linear.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import { realRoots } from './polynomial.ts';
import { ransac, type Consensus } from './ransac.ts';

/** For each match, x and y in the first photo and then in the second. They should be near 1 at most. */
export type MatchedPoints = Float64Array | Float32Array;

/** Writes the nine factors of a matrix's entries in the epipolar constraint of one match. */
function writeConstraint(points: MatchedPoints, match: number, into: Float64Array, at: number): void {
  for (let row = 0; row < 3; row++) {
    const second = row < 2 ? points[4 * match + 2 + row] : 1;
    into[at + 3 * row] = second * points[4 * match];
    into[at + 3 * row + 1] = second * points[4 * match + 1];
    into[at + 3 * row + 2] = second;
  }
}

/** A basis of the matrices that satisfy fewer than nine matches. */
export function epipolarBasis(points: MatchedPoints, sample: readonly number[]): mat3.Mat3[] {
  const constraints = new Float64Array(9 * sample.length);
  sample.forEach((match, row) => writeConstraint(points, match, constraints, 9 * row));
  return nullSpace(constraints, sample.length);
}

/** Sampson's estimate of how far a match is from fitting, with a sign. */
export function epipolarError(f: mat3.Mat3, points: MatchedPoints, match: number): number {
  const x = points[4 * match];
  const y = points[4 * match + 1];
  const u = points[4 * match + 2];
  const v = points[4 * match + 3];
  const a = f[0] * x + f[1] * y + f[2];
  const b = f[3] * x + f[4] * y + f[5];
  const c = f[0] * u + f[3] * v + f[6];
  const d = f[1] * u + f[4] * v + f[7];
  return (u * a + v * b + f[6] * x + f[7] * y + f[8]) / Math.sqrt(a * a + b * b + c * c + d * d);
}

function sevenPoint(points: MatchedPoints, sample: readonly number[]): mat3.Mat3[] {
  const [a, b] = epipolarBasis(points, sample);
  if (!a) return [];
  const mixed = (m: mat3.Mat3, other: mat3.Mat3): number =>
    mat3.cofactors(m).reduce((sum, cofactor, i) => sum + cofactor * other[i], 0);
  const determinant = [mat3.determinant(a), mixed(a, b), mixed(b, a), mat3.determinant(b)];
  return realRoots(determinant).map((share) => a.map((value, i) => value + share * b[i]));
}

function bestFitting(points: MatchedPoints, inliers: readonly number[]): mat3.Mat3 {
  const [normal, row] = [new Float64Array(81), new Float64Array(9)];
  for (const match of inliers) {
    writeConstraint(points, match, row, 0);
    for (let i = 0; i < 9; i++) for (let k = 0; k < 9; k++) normal[9 * i + k] += row[i] * row[k];
  }
  const full = leastEigenvector(normal);
  const [x, y, z] = leastEigenvector(Float64Array.from(mat3.multiply(mat3.transpose(full), full)));
  const surplus = mat3.transform(full, [x, y, z]);
  return full.map((value, i) => value - surplus[Math.floor(i / 3)] * [x, y, z][i % 3]);
}

export function findFundamental(points: MatchedPoints, maxError: number): Consensus<mat3.Mat3> | undefined {
  return ransac({
    count: points.length / 4,
    sampleSize: 7,
    maxError,
    maxRounds: 600,
    solve: (sample) => sevenPoint(points, sample),
    squaredError: (model, match) => epipolarError(model, points, match) ** 2,
    polish: (_, inliers) => bestFitting(points, inliers),
  });
}
