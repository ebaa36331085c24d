/** What the splat readers share. */
import {
  shValueCount,
  SPLATS_PER_BLOCK,
  type ShDegree,
  type SplatBlock,
  type SplatStream,
} from '../geometry/splats/splats.ts';
import { refuse } from './format-error.ts';
import type { Contents, ReadContext } from './reader.ts';

/** Trainers keep the axes of COLMAP's cameras, whose y points down. */
export const splatContents = (stream: SplatStream): Contents => ({ splats: [stream], upAxis: stream.upAxis ?? '-y' });

/** The value of each byte, so that a decoding loop only looks up. */
export const byteTable = (decode: (byte: number) => number): Float32Array =>
  Float32Array.from({ length: 256 }, (_, byte) => decode(byte));

export function emptyBlock(count: number, shDegree: ShDegree): SplatBlock & { readonly sh: Float32Array } {
  return {
    count,
    positions: new Float32Array(3 * count),
    logScales: new Float32Array(3 * count),
    rotations: new Float32Array(4 * count),
    opacities: new Float32Array(count),
    dc: new Float32Array(3 * count),
    sh: new Float32Array(shValueCount(shDegree) * count),
  };
}

export async function* inBlocks(
  total: number,
  context: ReadContext,
  decode: (first: number, count: number) => SplatBlock | Promise<SplatBlock>,
): AsyncGenerator<SplatBlock> {
  for (let first = 0; first < total; first += SPLATS_PER_BLOCK) {
    context.progress(first / total);
    yield decode(first, Math.min(SPLATS_PER_BLOCK, total - first));
  }
}

/** The degree to keep of a file that has `values` SH values per splat beyond the base colour. */
export function keptShDegree(values: number, context: Pick<ReadContext, 'warn'>): ShDegree {
  const degree = Math.sqrt(values / 3 + 1) - 1;
  if (!Number.isInteger(degree)) refuse(`it has ${values} spherical harmonics per splat; 0, 9, 24 or 45 are usual`);
  if (degree > 3) context.warn(`Spherical harmonics of degree ${degree} were cut to degree 3.`);
  return Math.min(degree, 3) as ShDegree;
}

/** Writes a unit quaternion that was stored without its largest component, the one at `omitted`. */
export function setSmallestThree(
  rotations: Float32Array,
  splat: number,
  omitted: number,
  a: number,
  b: number,
  c: number,
): void {
  const at = 4 * splat;
  rotations[at + (omitted > 0 ? 0 : 1)] = a;
  rotations[at + (omitted > 1 ? 1 : 2)] = b;
  rotations[at + (omitted > 2 ? 2 : 3)] = c;
  rotations[at + omitted] = Math.sqrt(Math.max(0, 1 - a * a - b * b - c * c));
}
