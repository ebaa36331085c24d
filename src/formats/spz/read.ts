import { SPZ_COLOR_SCALE } from '../../geometry/splats/quantiser.ts';
import { fromHalf } from '../../geometry/maths/half.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { shValueCount, type ShDegree, type SplatBlock } from '../../geometry/splats/splats.ts';
import { transformSplats } from '../../geometry/splats/transform-splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { viewOf } from '../bytes/read.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { byteTable, emptyBlock, inBlocks, keptShDegree, splatContents } from '../splat-blocks.ts';
import { FIRST_ZSTD_VERSION, readSpzContainer, type SpzData } from './container.ts';

const DC = byteTable((byte) => (byte / 255 - 0.5) / SPZ_COLOR_SCALE);
const COORDINATE_SYSTEM_RECORD = 0xadbe0003;
/**
 * The bits of a coordinate system's number, less one. Its axes run across, vertically and in depth; or if they are
 * `TURNED`, across, in depth and vertically. `DEPTH` means forward in the first case, and back in the second.
 */
const [RIGHT, UP, DEPTH, TURNED] = [1, 2, 4, 8];
/** SPZ's own: right, up, back. */
const USUAL_SYSTEM = RIGHT | UP;
/** From right, back, down to the trainers' right, down, forward. */
const QUARTER_TURN = mat4.fromColumns([1, 0, 0], [0, 0, -1], [0, 1, 0], [0, 0, 0]);

function coordinateSystem({ extensions }: SpzData, context: ReadContext): number {
  const view = viewOf(extensions);
  let system = USUAL_SYSTEM;
  for (let at = 0; at + 12 <= extensions.length; at += 8 + view.getUint32(at + 4, true)) {
    const stated = view.getUint32(at, true) === COORDINATE_SYSTEM_RECORD ? view.getUint32(at + 8, true) : 0;
    if (stated > 2 * TURNED) context.warn('The file names axes that SPZ does not define; choose its up axis by hand.');
    else if (stated > 0) system = stated - 1;
  }
  return system;
}

/** The sign of each axis that brings the file to right, down, forward; or if it is turned, to right, back, down. */
function axisSigns(system: number): Vec3 {
  const [across, vertical, depth] = [system & RIGHT ? 1 : -1, system & UP ? -1 : 1, system & DEPTH ? 1 : -1];
  return system & TURNED ? [across, depth, vertical] : [across, vertical, depth];
}

const turnOf = (system: number): mat4.Mat4 => (system & TURNED ? QUARTER_TURN : mat4.IDENTITY);

const trainerFromFile = (system: number): mat4.Mat4 =>
  mat4.multiply(turnOf(system), mat4.compose([0, 0, 0], [0, 0, 0, 1], axisSigns(system)));

/** The first release took a file for the usual system, unless it was of version 4 and not turned. */
function formerAxesOf(system: number, version: number): mat4.Mat4 | undefined {
  if (system === USUAL_SYSTEM || (version >= FIRST_ZSTD_VERSION && !(system & TURNED))) return undefined;
  return mat4.multiply(trainerFromFile(USUAL_SYSTEM), mat4.invert(trainerFromFile(system)));
}

/** Each real spherical harmonic is odd or even in each axis. */
const shSigns = ([x, y, z]: Vec3): number[] => [y, z, x, x * y, y * z, 1, x * z, 1, y, x * y * z, y, z, x, z, x];

/** Both write w, x, y, z. Up to version 2, three bytes hold x, y and z. */
function decodeFirstThree(bytes: Uint8Array, splat: number, rotations: Float32Array, at: number): void {
  let squares = 0;
  for (let axis = 0; axis < 3; axis++) squares += (rotations[at + 1 + axis] = bytes[3 * splat + axis] / 127.5 - 1) ** 2;
  rotations[at] = Math.sqrt(Math.max(0, 1 - squares));
}

/** Since then, two bits say which of x, y, z, w is largest, and the others have a sign and nine bits each. */
function decodeSmallestThree(bytes: Uint8Array, splat: number, rotations: Float32Array, at: number): void {
  let bits =
    bytes[4 * splat] | (bytes[4 * splat + 1] << 8) | (bytes[4 * splat + 2] << 16) | (bytes[4 * splat + 3] << 24);
  const largest = bits >>> 30;
  let squares = 0;
  for (let component = 3; component >= 0; component--) {
    if (component === largest) continue;
    const size = ((bits & 511) / 511) * Math.SQRT1_2;
    rotations[at + ((component + 1) & 3)] = bits & 512 ? -size : size;
    squares += size * size;
    bits >>>= 10;
  }
  rotations[at + ((largest + 1) & 3)] = Math.sqrt(Math.max(0, 1 - squares));
}

function decode(
  { header, arrays }: SpzData,
  shDegree: ShDegree,
  signs: Vec3,
  first: number,
  count: number,
): SplatBlock {
  const [positions, opacities, colors, scales, rotations, sh] = arrays;
  const block = emptyBlock(count, shDegree);
  const decodeRotation = header.version < 3 ? decodeFirstThree : decodeSmallestThree;
  const unit = 2 ** -header.fractionalBits;
  const coordinate =
    header.version === 1
      ? (i: number): number => fromHalf(positions[2 * i] | (positions[2 * i + 1] << 8))
      : (i: number): number =>
          (((positions[3 * i] << 8) | (positions[3 * i + 1] << 16) | (positions[3 * i + 2] << 24)) >> 8) * unit;
  const handedness = signs[0] * signs[1] * signs[2];
  const kept = shValueCount(shDegree);
  const shFactors = Float32Array.from({ length: kept }, (_, i) => shSigns(signs)[Math.floor(i / 3)] / 128);
  for (let i = 0, splat = first; i < count; i++, splat++) {
    block.opacities[i] = opacities[splat] / 255;
    decodeRotation(rotations, splat, block.rotations, 4 * i);
    for (let axis = 0; axis < 3; axis++) {
      block.positions[3 * i + axis] = signs[axis] * coordinate(3 * splat + axis);
      block.logScales[3 * i + axis] = scales[3 * splat + axis] / 16 - 10;
      block.dc[3 * i + axis] = DC[colors[3 * splat + axis]];
      // The axis of a rotation is a pseudovector.
      block.rotations[4 * i + 1 + axis] *= handedness * signs[axis];
    }
    for (let value = 0; value < kept; value++) {
      block.sh[kept * i + value] = (sh[header.shValues * splat + value] - 128) * shFactors[value];
    }
  }
  return block;
}

export async function readSpz({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const data = await readSpzContainer(blob, stepOf(context, 0, 0.5));
  const { count, shValues, antialiased, version } = data.header;
  const [shDegree, system] = [keptShDegree(shValues, context), coordinateSystem(data, context)];
  const blocks = inBlocks(count, stepOf(context, 0.5, 1), (first, length) =>
    decode(data, shDegree, axisSigns(system), first, length),
  );
  const formerAxes = formerAxesOf(system, version);
  return splatContents(transformSplats({ count, shDegree, antialiased, formerAxes, blocks }, turnOf(system)));
}
