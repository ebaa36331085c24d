/** How one camera stands to another, from matches in tangents. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import { epipolarBasis, epipolarError, type MatchedPoints } from './fundamental.ts';
import { minimise } from './least-squares.ts';
import { eliminate } from '../../geometry/maths/linear.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import { evaluate, plus, realRoots, times, type Polynomial } from './polynomial.ts';
import { ransac, type Consensus } from './ransac.ts';

/** A point of the first camera's space is at `rotation * point + shift` in the second's. The shift has length 1. */
export interface RelativePose {
  readonly rotation: mat3.Mat3;
  readonly shift: vec3.Vec3;
  readonly essential: mat3.Mat3;
}

/** A cubic in x, y and z is kept as a polynomial in z alone, with x as z^16 and y as z^4. */
const [X, Y, Z] = [16, 4, 1];
/** Nistér's order. Elimination leaves the first ten in terms of the rest. */
// oxfmt-ignore
const MONOMIALS = [
  3 * X, 3 * Y, 2 * X + Y, X + 2 * Y, 2 * X + Z, 2 * X, 2 * Y + Z, 2 * Y, X + Y + Z, X + Y,
  X + 2 * Z, X + Z, X, Y + 2 * Z, Y + Z, Y, 3 * Z, 2 * Z, Z, 0,
];

const sumOfThree = (term: (k: number) => Polynomial): Polynomial => plus(plus(term(0), term(1)), term(2));

function determinantOf(m: readonly Polynomial[]): Polynomial {
  return sumOfThree((k) => {
    const [next, last] = [(k + 1) % 3, (k + 2) % 3];
    return times(m[k], plus(times(m[3 + next], m[6 + last]), times(m[3 + last], m[6 + next]), -1));
  });
}

/** The essential matrices that fit five matches (Nistér 2004). Unlike eight, five may lie on a plane. */
export function fivePoint(points: MatchedPoints, sample: readonly number[]): mat3.Mat3[] {
  const basis = epipolarBasis(points, sample);
  if (basis.length === 0) return [];
  const e = mat3.IDENTITY.map((_, i) => {
    const entry = Array<number>(X + 1).fill(0);
    [X, Y, Z, 0].forEach((power, k) => (entry[power] = basis[k][i]));
    return entry;
  });
  const rowOf = (i: number): number => i - (i % 3);
  const square = e.map((_, i) => sumOfThree((k) => times(e[rowOf(i) + k], e[3 * (i % 3) + k])));
  const trace = sumOfThree((k) => square[4 * k]);
  const cubics = e.map((entry, i) =>
    plus(
      sumOfThree((k) => times(square[rowOf(i) + k], e[3 * k + (i % 3)])),
      times(trace, entry),
      -0.5,
    ),
  );
  const system = Float64Array.from([...cubics, determinantOf(e)].flatMap((cubic) => MONOMIALS.map((at) => cubic[at])));
  if (!eliminate(system, 10)) return [];

  // A row less z times the next has only x, y and 1 left, each with a polynomial in z.
  const part = (row: number, from: number, to: number): number[] =>
    [...system.subarray(20 * row + from, 20 * row + to)].reverse();
  const hidden = [4, 6, 8].flatMap((row) =>
    [10, 13, 16].map((from) => {
      const to = from === 16 ? 20 : from + 3;
      return plus(part(row, from, to), [0, ...part(row + 1, from, to)], -1);
    }),
  );
  return realRoots(determinantOf(hidden)).map((z) => {
    const values = hidden.map((polynomial) => evaluate(polynomial, z));
    const [x, y, w] = vec3.cross(vec3.at(values, 0), vec3.at(values, 1));
    return mat3.IDENTITY.map((_, i) => x * basis[0][i] + y * basis[1][i] + w * (z * basis[2][i] + basis[3][i]));
  });
}

const relativePose = (rotation: mat3.Mat3, shift: vec3.Vec3): RelativePose => ({
  rotation,
  shift,
  essential: mat3.multiply(mat3.crossMatrix(shift), rotation),
});

/** The four poses that share an essential matrix (Horn 1990). */
function decompose(scaled: mat3.Mat3): RelativePose[] {
  const norm = Math.hypot(...scaled) / Math.SQRT2;
  const essential = scaled.map((value) => value / norm);
  const cofactors = mat3.cofactors(essential);
  const columns = [0, 1, 2].map((k) => vec3.at(mat3.transpose(cofactors), k));
  const shift = vec3.normalize(columns.reduce((a, b) => (vec3.length(a) > vec3.length(b) ? a : b)));
  const twist = mat3.multiply(mat3.crossMatrix(shift), essential);
  return [1, -1].flatMap((sign) => {
    const rotation = cofactors.map((value, i) => value + sign * twist[i]);
    return [relativePose(rotation, shift), relativePose(rotation, vec3.scale(shift, -1))];
  });
}

/** A match's two rays, both in the second camera's axes. */
function raysOf({ rotation }: RelativePose, points: MatchedPoints, match: number): [vec3.Vec3, vec3.Vec3] {
  const at = 4 * match;
  return [mat3.transform(rotation, [points[at], points[at + 1], 1]), [points[at + 2], points[at + 3], 1]];
}

function isInFront(pose: RelativePose, points: MatchedPoints, match: number): boolean {
  const [first, second] = raysOf(pose, points, match);
  const normal = vec3.cross(first, second);
  return vec3.dot(normal, vec3.cross(second, pose.shift)) > 0 && vec3.dot(normal, vec3.cross(first, pose.shift)) > 0;
}

/** The angle at which a match's rays meet, in radians. */
export function parallaxOf(pose: RelativePose, points: MatchedPoints, match: number): number {
  const [first, second] = raysOf(pose, points, match);
  return Math.atan2(vec3.length(vec3.cross(first, second)), vec3.dot(first, second));
}

/** A plane fits two poses equally well, so a match counts only if it lies in front of both cameras. */
export function findRelativePose(
  points: MatchedPoints,
  focalPx: number,
  maxErrorPx: number,
): Consensus<RelativePose> | undefined {
  const errorPx = ({ essential }: RelativePose, match: number): number =>
    focalPx * epipolarError(essential, points, match);
  return ransac<RelativePose>({
    count: points.length / 4,
    sampleSize: 5,
    maxError: maxErrorPx,
    minRounds: 16,
    maxRounds: 100,
    solve: (sample) =>
      fivePoint(points, sample)
        .flatMap(decompose)
        .filter((pose) => sample.every((match) => isInFront(pose, points, match))),
    squaredError: (pose, match) => (isInFront(pose, points, match) ? errorPx(pose, match) ** 2 : Infinity),
    polish: (start, inliers) =>
      minimise(
        {
          start,
          unknowns: 6,
          moved: ({ rotation, shift }, step) =>
            relativePose(
              mat3.multiply(mat3.fromRotationVector(vec3.at(step, 0)), rotation),
              vec3.normalize(vec3.add(shift, vec3.at(step, 1))),
            ),
          residuals: (pose) => new Float64Array(inliers.map((match) => errorPx(pose, match))),
        },
        5,
      ).model,
  });
}
