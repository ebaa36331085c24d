/** Keeps map coordinates exact in single precision, by storing points in pieces that each have an origin near them. */
import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { singlesAbout } from '../mesh/whole.ts';

export interface ExactPiece {
  /** Which of the given points it holds, in their order. */
  readonly points: Uint32Array;
  readonly origin: Vec3;
  /** Less `origin`. */
  readonly positions: Float32Array<ArrayBuffer>;
}

/** A millimetre on a map in metres. */
const USUAL_STEP = 1e-3;
/** Files declare steps that are far finer than any survey, to use all the bits of their integers. */
const FINEST_STEP = 1e-4;
/** Within 2^22 steps of its origin, single precision rounds by a quarter of a step at most. */
const MAX_SIDE_STEPS = 2 ** 23;
const MAX_HALVINGS = 8;

/** Zero along an axis on which the box is as near to zero as it is long, so that local coordinates stay as they are. */
function originOf(box: bounds.Bounds, longest: number): Vec3 {
  const size = bounds.size(box);
  const along = bounds.center(box).map((middle, axis) => {
    const isNear = Math.abs(middle) <= size[axis] && 2 * Math.abs(middle) + size[axis] <= longest;
    return isNear ? 0 : Math.round(middle) + 0;
  });
  return vec3.at(along, 0);
}

/** Halves the points' box until every piece is small enough for `step`, the smallest difference between coordinates. */
export function exactPieces(all: Float64Array, points: Uint32Array, step = USUAL_STEP, halvings = 0): ExactPiece[] {
  if (points.length === 0) return [];
  const own = gather(all, 3, points);
  const box = bounds.ofPositions(own);
  const longest = MAX_SIDE_STEPS * Math.max(step, FINEST_STEP);
  if (bounds.longestSide(box) <= longest || halvings === MAX_HALVINGS) {
    const origin = originOf(box, longest);
    return [{ points, origin, positions: singlesAbout(own, origin) }];
  }
  const axis = bounds.size(box).indexOf(bounds.longestSide(box));
  const middle = bounds.center(box)[axis];
  return [true, false].flatMap((isLow) => {
    const half = points.filter((point) => all[3 * point + axis] < middle === isLow);
    return exactPieces(all, half, step, halvings + 1);
  });
}
