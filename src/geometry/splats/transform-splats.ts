/** Splats moved, turned, scaled or mirrored, so that they look the same from a camera that went along. */
import * as mat4 from '../maths/mat4.ts';
import { transformPoints } from '../meshes/merge-triangles.ts';
import { rotateSh, shRotation } from './rotate-sh.ts';
import type { ShDegree, SplatBlock, SplatStream } from './splats.ts';
import { dotAt, straighten } from '../maths/straighten.ts';
import * as vec3 from '../maths/vec3.ts';

/** Axes that differ by less, in length or from a right angle, are those of a rigid turn and one scale. */
const EVEN = 1e-6;
/** A flat splat's third axis still needs a direction. */
const SMALLEST_LOG_RATIO = -30;

const linearPart = (m: mat4.Mat4): mat4.Mat4 => m.map((value, at) => (at >= 12 && at < 15 ? 0 : value));

/** The rotation or reflection nearest to a transform: its polar factor, by Newton's iteration. */
export function nearestTurn(transform: mat4.Mat4): mat4.Mat4 {
  let turn = linearPart(transform);
  for (let step = 0; step < 40; step++) {
    const inverse = mat4.invert(turn);
    const size = Math.cbrt(Math.abs(mat4.determinant(turn)));
    turn = turn.map((value, at) => (at < 12 ? (value / size + inverse[4 * (at % 4) + (at >> 2)] * size) / 2 : value));
  }
  return turn;
}

/** Writes w, x, y, z of the rotation whose columns are the nine `axes`, starting from its largest component. */
function setRotation(axes: ArrayLike<number>, target: Float32Array | Float64Array, at: number): void {
  const [xx, yy, zz] = [axes[0], axes[4], axes[8]];
  const [wx, wy, wz] = [axes[5] - axes[7], axes[6] - axes[2], axes[1] - axes[3]];
  const [xy, xz, yz] = [axes[1] + axes[3], axes[2] + axes[6], axes[5] + axes[7]];
  let q: number[];
  if (xx + yy + zz > 0) q = [1 + xx + yy + zz, wx, wy, wz];
  else if (xx >= yy && xx >= zz) q = [wx, 1 + xx - yy - zz, xy, xz];
  else if (yy >= zz) q = [wy, xy, 1 - xx + yy - zz, yz];
  else q = [wz, xz, yz, 1 - xx - yy + zz];
  const length = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  for (let i = 0; i < 4; i++) target[at + i] = q[i] / length;
}

type Shapes = Pick<SplatBlock, 'logScales' | 'rotations'>;

/** A transform that only turns, mirrors and scales evenly, by what it does to a splat's shape. */
export interface ShapeTurn {
  /** w, x, y, z. It multiplies a splat's own from the left. */
  readonly rotation: Float64Array;
  readonly logSize: number;
}

/** Returns undefined for a transform that stretches or flattens. */
export function shapeTurnOf(transform: mat4.Mat4): ShapeTurn | undefined {
  const size = Math.cbrt(Math.abs(mat4.determinant(transform)));
  if (!(size > 0)) return undefined;
  const turn = nearestTurn(transform);
  if (!turn.every((value, at) => at >= 12 || Math.abs(transform[at] / size - value) < EVEN)) return undefined;
  // An ellipsoid is its own image through its centre, so a reflection acts as its negative, a rotation.
  const sign = Math.sign(mat4.determinant(turn));
  const rotation = new Float64Array(4);
  setRotation(
    [0, 1, 2].flatMap((axis) => vec3.scale(mat4.column(turn, axis), sign)),
    rotation,
    0,
  );
  return { rotation, logSize: Math.log(size) };
}

function turnShapes({ logScales, rotations }: Shapes, { rotation: [a, b, c, d], logSize }: ShapeTurn): Shapes {
  const turned = new Float32Array(rotations.length);
  for (let at = 0; at < rotations.length; at += 4) {
    const x = rotations[at + 1];
    const y = rotations[at + 2];
    const z = rotations[at + 3];
    const w = rotations[at] === 0 && x === 0 && y === 0 && z === 0 ? 1 : rotations[at];
    turned[at] = a * w - b * x - c * y - d * z;
    turned[at + 1] = a * x + b * w + c * z - d * y;
    turned[at + 2] = a * y - b * z + c * w + d * x;
    turned[at + 3] = a * z + b * y - c * x + d * w;
  }
  const scaled = new Float32Array(logScales.length);
  for (let at = 0; at < scaled.length; at++) scaled[at] = logScales[at] + logSize;
  return { rotations: turned, logScales: scaled };
}

function stretchShapes({ logScales, rotations }: Shapes, transform: mat4.Mat4): Shapes {
  const stretched = { logScales: new Float32Array(logScales.length), rotations: new Float32Array(rotations.length) };
  const axes = new Float64Array(9);
  for (let i = 0; 3 * i < logScales.length; i++) {
    const [w, x, y, z] = rotations.subarray(4 * i, 4 * i + 4);
    const length = Math.sqrt(w * w + x * x + y * y + z * z) || 1;
    const own = mat4.compose([0, 0, 0], [x / length, y / length, z / length, w / length], [1, 1, 1]);
    const largest = Math.max(logScales[3 * i], logScales[3 * i + 1], logScales[3 * i + 2]);
    for (let axis = 0; axis < 3; axis++) {
      const ratio = logScales[3 * i + axis] === largest ? 0 : logScales[3 * i + axis] - largest;
      const size = Math.exp(Math.max(SMALLEST_LOG_RATIO, ratio));
      axes.set(vec3.scale(mat4.transformDirection(transform, mat4.column(own, axis)), size), 3 * axis);
    }
    straighten(axes);
    const handedness = Math.sign(vec3.dot(vec3.at(axes, 0), vec3.cross(vec3.at(axes, 1), vec3.at(axes, 2))));
    for (let at = 0; at < 9; at += 3) {
      const size = Math.sqrt(dotAt(axes, at, at));
      stretched.logScales[3 * i + at / 3] = largest + Math.log(size);
      for (let k = at; k < at + 3; k++) axes[k] *= handedness / size;
    }
    setRotation(axes, stretched.rotations, 4 * i);
  }
  return stretched;
}

export interface SplatTransform {
  /** A new block. Positions come out as doubles; labels are kept, so their palette must go through `sh`. */
  block(block: SplatBlock): SplatBlock;
  sh(rows: Float32Array): Float32Array;
}

/**
 * Shapes are exact under any affine transform. So is colour, unless the scale is uneven: SH cannot be stretched, and
 * then take the nearest rotation.
 */
export function splatTransform(transform: mat4.Mat4, shDegree: ShDegree): SplatTransform {
  const size = Math.cbrt(Math.abs(mat4.determinant(transform)));
  if (!(size > 0 && transform.every(Number.isFinite))) throw new RangeError('its transform flattens it to nothing');
  const turn = nearestTurn(transform);
  const even = shapeTurnOf(transform);
  const isTurned = turn.some((value, at) => Math.abs(value - mat4.IDENTITY[at]) > 1e-12);
  const rotation = shRotation(turn);
  const sh = (rows: Float32Array): Float32Array => (isTurned ? rotateSh(rows, shDegree, rotation) : rows);

  return {
    sh,
    block(block) {
      const positions = new Float64Array(block.positions.length);
      transformPoints(transform, block.positions, positions);
      const shapes = even ? turnShapes(block, even) : stretchShapes(block, transform);
      return { ...block, ...shapes, positions, sh: block.sh && sh(block.sh) };
    },
  };
}

export function transformSplats(stream: SplatStream, transform: mat4.Mat4): SplatStream {
  if (transform.every((value, at) => value === mat4.IDENTITY[at])) return stream;
  const moved = splatTransform(transform, stream.shDegree);
  async function* blocks(): AsyncGenerator<SplatBlock> {
    for await (const block of stream.blocks) yield moved.block(block);
  }
  return { ...stream, shPalette: stream.shPalette && moved.sh(stream.shPalette), blocks: blocks() };
}
