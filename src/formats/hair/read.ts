/** Cem Yuksel's HAIR format: a header of 128 bytes, then up to five arrays, little-endian. Strands are polylines. */
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import { soundRadii, withStrands } from '../../geometry/meshes/strands.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { byteString, readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkHolds, formatCount, MAX_VERTICES } from '../limits.ts';
import { colorBytes } from '../mesh/colors.ts';
import { placeOnce } from '../mesh/primitive.ts';
import type { Contents, ReadContext } from '../reader.ts';

const HEADER_BYTES = 128;
const HAIR_ROUGHNESS = 0.35;

/** In the order of their bits in the header, which is also their order in the file. */
const ARRAYS = ['segments', 'points', 'thickness', 'transparency', 'colors'] as const;
type ArrayName = (typeof ARRAYS)[number];

interface Header {
  readonly strandCount: number;
  readonly pointCount: number;
  /** Each stands in for its array, where the file has none. */
  readonly segments: number;
  readonly thickness: number;
  readonly color: readonly number[];
  readonly arrays: Partial<Record<ArrayName, readonly [start: number, length: number]>>;
}

async function readHeader(blob: Blob): Promise<Header> {
  const bytes = await readBytes(blob, 0, HEADER_BYTES);
  if (byteString(bytes.subarray(0, 4)) !== 'HAIR') refuse('it does not begin with "HAIR"');
  checkHolds(blob.size, HEADER_BYTES);
  const view = viewOf(bytes);
  const [strandCount, pointCount, present, segments] = [4, 8, 12, 16].map((at) => view.getUint32(at, true));
  const [thickness, ...color] = [20, 28, 32, 36].map((at) => view.getFloat32(at, true));
  checkCount(pointCount, MAX_VERTICES, 'points');
  if (strandCount > pointCount) refuse('it has more strands than points');
  const lengths = [2 * strandCount, 12 * pointCount, 4 * pointCount, 4 * pointCount, 12 * pointCount];
  const arrays: Header['arrays'] = {};
  let end = HEADER_BYTES;
  ARRAYS.forEach((name, bit) => {
    if (!(present & (1 << bit))) return;
    arrays[name] = [end, lengths[bit]];
    end += lengths[bit];
  });
  checkHolds(blob.size, end);
  return { strandCount, pointCount, segments, thickness, color, arrays };
}

function segmentEnds({ strandCount, pointCount, segments }: Header, counts: Uint16Array | undefined): Uint32Array {
  const total = counts ? counts.reduce((sum, count) => sum + count, 0) : strandCount * segments;
  if (total + strandCount > pointCount) {
    refuse(`its strands need ${formatCount(total + strandCount)} points, and it has ${formatCount(pointCount)}`);
  }
  const ends = new Uint32Array(2 * total);
  for (let strand = 0, point = 0, at = 0; strand < strandCount; strand++, point++) {
    for (let left = counts?.[strand] ?? segments; left > 0; left--) {
      ends[at++] = point;
      ends[at++] = ++point;
    }
  }
  return ends;
}

function hairMaterial({ color, arrays }: Header): Material {
  const [red, green, blue] = color.map((value) =>
    arrays.colors ? 1 : linearFromSrgb(value > 0 ? Math.min(value, 1) : 0),
  );
  return { ...DEFAULT_MATERIAL, name: 'Hair', baseColor: [red, green, blue, 1], roughness: HAIR_ROUGHNESS };
}

export async function readHair({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const header = await readHeader(blob);
  const read = async (name: ArrayName): Promise<ArrayBuffer | undefined> => {
    context.progress(ARRAYS.indexOf(name) / ARRAYS.length);
    const range = header.arrays[name];
    return range && (await readBytes(blob, ...range)).buffer;
  };
  const counts = await read('segments');
  const positions = new Float32Array((await read('points')) ?? refuse('it has no points'));
  const indices = segmentEnds(header, counts && new Uint16Array(counts));
  const [widths, colors] = [await read('thickness'), await read('colors')];
  const diameters = widths ? new Float32Array(widths) : new Float32Array(header.pointCount).fill(header.thickness);
  const strands = {
    kind: 'lines',
    positions,
    indices,
    radii: soundRadii(diameters.map((diameter) => diameter / 2)),
    colors: colors && colorBytes(new Float32Array(colors), 1),
    material: 0,
  } as const;
  const meshes = placeOnce([strands], { materials: [hairMaterial(header)] }, context);
  return { meshes: { ...meshes, primitives: meshes.primitives.map(withStrands) }, upAxis: '+z' };
}
