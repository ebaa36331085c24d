/** From the texels of a SOG, one per splat in each texture, to floats. */
import { sigmoid, type SplatBlock } from '../../geometry/splats/splats.ts';
import { byteTable, emptyBlock, setSmallestThree } from '../splat-blocks.ts';
import type { SogMeta } from './meta.ts';

export type SogTexels = Record<'meansLow' | 'meansHigh' | 'scales' | 'quats' | 'sh0', Uint8Array>;

/** In version 3, a byte is this times the root of the opacity. */
export const OPAQUE_BYTE = 204;

const spread = (min: number, max: number): Float32Array => byteTable((byte) => min + ((max - min) * byte) / 255);
const lookUp = (codebook: (number | null)[], absent: number): Float32Array =>
  byteTable((byte) => codebook[byte] ?? absent);

/** Positions are stored as 16 bits of sign(x) log(1 + |x|). */
function positionTable(min: number, max: number): Float64Array {
  const table = new Float64Array(65536);
  for (let i = 0; i < table.length; i++) {
    const logarithm = min + ((max - min) * i) / 65535;
    table[i] = Math.sign(logarithm) * Math.expm1(Math.abs(logarithm));
  }
  return table;
}

/** What each byte stands for. */
export function channelTables(meta: SogMeta): { scales: Float32Array[]; dc: Float32Array[]; opacity: Float32Array } {
  const channels = [0, 1, 2];
  if (meta.version === 1) {
    return {
      scales: channels.map((i) => spread(meta.scales.mins[i], meta.scales.maxs[i])),
      dc: channels.map((i) => spread(meta.sh0.mins[i], meta.sh0.maxs[i])),
      opacity: spread(meta.sh0.mins[3], meta.sh0.maxs[3]).map(sigmoid),
    };
  }
  return {
    scales: channels.map(() => lookUp(meta.scales.codebook, -Infinity)),
    dc: channels.map(() => lookUp(meta.sh0.codebook, 0)),
    opacity: byteTable((byte) => (meta.version === 2 ? byte / 255 : (byte / OPAQUE_BYTE) ** 2)),
  };
}

export function shTable({ shN }: SogMeta): Float32Array {
  if (!shN) return new Float32Array(256);
  return 'codebook' in shN ? lookUp(shN.codebook, 0) : spread(shN.mins, shN.maxs);
}

const COMPONENT = byteTable((byte) => (byte / 255 - 0.5) * Math.SQRT2);
/** Alpha holds this plus the place of the omitted component. */
export const FIRST_TAG = 252;

function decodeSmallestThree(quats: Uint8Array, rotations: Float32Array): void {
  for (let i = 0, at = 0; at < quats.length; i++, at += 4) {
    const omitted = quats[at + 3] - FIRST_TAG;
    if (omitted < 0) rotations[at] = 1;
    else
      setSmallestThree(rotations, i, omitted, COMPONENT[quats[at]], COMPONENT[quats[at + 1]], COMPONENT[quats[at + 2]]);
  }
}

/** The three bytes are the axis of rotation, scaled so that unit length is half a turn. */
function decodeAxisAngle(quats: Uint8Array, rotations: Float32Array): void {
  for (let at = 0; at < quats.length; at += 4) {
    const x = quats[at] - 128;
    const y = quats[at + 1] - 128;
    const z = quats[at + 2] - 128;
    const length = Math.sqrt(x * x + y * y + z * z);
    const halfAngle = (length / 127) * (Math.PI / 2);
    const factor = Math.sin(halfAngle) / (length || 1);
    rotations[at] = Math.cos(halfAngle);
    rotations[at + 1] = x * factor;
    rotations[at + 2] = y * factor;
    rotations[at + 3] = z * factor;
  }
}

export function hasCores(meta: SogMeta, sh0: Uint8Array, count: number): boolean {
  for (let splat = 0; splat < count && meta.version === 3; splat++) if (sh0[4 * splat + 3] > OPAQUE_BYTE) return true;
  return false;
}

/** Decodes everything but the higher SH bands. */
export function blockDecoder(meta: SogMeta, texels: SogTexels): (first: number, count: number) => SplatBlock {
  const positionTables = [0, 1, 2].map((axis) => positionTable(meta.means.mins[axis], meta.means.maxs[axis]));
  const tables = channelTables(meta);
  const { meansLow, meansHigh, scales, quats, sh0 } = texels;
  return (first, count) => {
    const { logScales, rotations, opacities, dc } = emptyBlock(count, 0);
    const positions = new Float64Array(3 * count);
    for (let axis = 0; axis < 3; axis++) {
      const [position, scale, color] = [positionTables[axis], tables.scales[axis], tables.dc[axis]];
      for (let from = 4 * first + axis, to = axis; to < 3 * count; from += 4, to += 3) {
        positions[to] = position[meansLow[from] | (meansHigh[from] << 8)];
        logScales[to] = scale[scales[from]];
        dc[to] = color[sh0[from]];
      }
    }
    for (let i = 0; i < count; i++) opacities[i] = tables.opacity[sh0[4 * (first + i) + 3]];
    const decodeRotations = meta.version === 3 ? decodeAxisAngle : decodeSmallestThree;
    decodeRotations(quats.subarray(4 * first, 4 * (first + count)), rotations);
    return { count, positions, logScales, rotations, opacities, dc };
  };
}
