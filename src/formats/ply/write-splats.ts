import { shValueCount, type SplatBlock, type SplatStream } from '../../geometry/splats.ts';
import type { Bytes } from '../bytes/read.ts';
import { numbered } from './splats.ts';
import { binaryPlyHeader } from './write-header.ts';

/** The values of a row before its SH (position, normal, base colour) and after it (opacity, scale, rotation). */
const [BEFORE_SH, AFTER_SH] = [9, 8];
/** Its sigmoid is 0 or 1 in single precision; other programs stumble over an infinite opacity. */
const LARGEST_LOGIT = 40;

function encodeRows(block: SplatBlock, shValues: number, palette: Float32Array | undefined): Bytes {
  const { positions, dc, opacities, logScales, rotations, shLabels } = block;
  const sh = shLabels ? palette : block.sh;
  const width = BEFORE_SH + shValues + AFTER_SH;
  const rows = new Float32Array(block.count * width);
  for (let i = 0; i < block.count; i++) {
    const shStart = (shLabels ? shLabels[i] : i) * shValues;
    const after = i * width + BEFORE_SH + shValues;
    for (let axis = 0; axis < 3; axis++) {
      rows[i * width + axis] = positions[3 * i + axis];
      rows[i * width + 6 + axis] = dc[3 * i + axis];
      rows[after + 1 + axis] = logScales[3 * i + axis];
      // The file has all of red, then green, then blue.
      let to = i * width + BEFORE_SH + (axis * shValues) / 3;
      for (let from = axis; sh && from < shValues; from += 3) rows[to++] = sh[shStart + from];
    }
    const opacity = Math.max(0, Math.min(1, opacities[i]));
    rows[after] = Math.max(-LARGEST_LOGIT, Math.min(LARGEST_LOGIT, Math.log(opacity / (1 - opacity))));
    for (let component = 0; component < 4; component++) rows[after + 4 + component] = rotations[4 * i + component];
  }
  return new Uint8Array(rows.buffer);
}

/** The trainers' binary PLY, a piece for each block, so that a scene of any size can go straight to a file. */
export async function* splatPlyPieces({ count, shDegree, shPalette, blocks }: SplatStream): AsyncGenerator<Bytes> {
  const shValues = shValueCount(shDegree);
  const names = [
    ...'x y z nx ny nz'.split(' '),
    ...numbered('f_dc', 3),
    ...numbered('f_rest', shValues),
    'opacity',
    ...numbered('scale', 3),
    ...numbered('rot', 4),
  ];
  yield new TextEncoder().encode(
    binaryPlyHeader([{ name: 'vertex', count, properties: names.map((name) => `float ${name}`) }]),
  );
  let written = 0;
  for await (const block of blocks) {
    written += block.count;
    yield encodeRows(block, shValues, shPalette);
  }
  if (written !== count) throw new RangeError(`${written} splats came of the ${count} announced`);
}

export async function writeSplatPly(stream: SplatStream): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const piece of splatPlyPieces(stream)) parts.push(new Blob([piece]));
  return new Blob(parts, { type: 'application/octet-stream' });
}
