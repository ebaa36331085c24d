import { localOrigin } from '../../geometry/maths/local-origin.ts';
import { shValueCount, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { Bytes } from '../bytes/read.ts';
import { blobSpool } from '../bytes/spool.ts';
import type { SplatRun, WriteContext } from '../splat-output/writer.ts';
import { LINEAR_OPACITY, numbered, traitComments } from './splats.ts';
import { binaryPlyHeader } from './write-header.ts';

/** The values of a row between its position and its SH (normal, base colour), and after (opacity, scale, rotation). */
const [BEFORE_SH, AFTER_SH] = [6, 8];
/** Its sigmoid is 0 or 1 in single precision; other programs stumble over an infinite opacity. */
const LARGEST_LOGIT = 40;

function encodeRows(block: SplatBlock, { shDegree, shPalette, hasCores }: SplatRun, isFar: boolean): Bytes {
  const shValues = shValueCount(shDegree);
  const { positions, dc, opacities, logScales, rotations, shLabels } = block;
  const sh = block.sh ?? shPalette;
  const shAt = (isFar ? 6 : 3) + BEFORE_SH;
  const width = shAt + shValues + AFTER_SH + (hasCores ? 1 : 0);
  const rows = new Float32Array(block.count * width);
  const view = new DataView(rows.buffer);
  for (let i = 0; i < block.count; i++) {
    const shStart = (shLabels && !block.sh ? shLabels[i] : i) * shValues;
    const after = i * width + shAt + shValues;
    for (let axis = 0; axis < 3; axis++) {
      if (isFar) view.setFloat64(4 * i * width + 8 * axis, positions[3 * i + axis], true);
      else rows[i * width + axis] = positions[3 * i + axis];
      rows[i * width + shAt - 3 + axis] = dc[3 * i + axis];
      rows[after + 1 + axis] = logScales[3 * i + axis];
      // The file has all of red, then green, then blue.
      let to = i * width + shAt + (axis * shValues) / 3;
      for (let from = axis; sh && from < shValues; from += 3) rows[to++] = sh[shStart + from];
    }
    if (hasCores) rows[after + AFTER_SH] = opacities[i];
    const opacity = Math.max(0, Math.min(1, opacities[i]));
    rows[after] = Math.max(-LARGEST_LOGIT, Math.min(LARGEST_LOGIT, Math.log(opacity / (1 - opacity))));
    for (let component = 0; component < 4; component++) rows[after + 4 + component] = rotations[4 * i + component];
  }
  return new Uint8Array(rows.buffer);
}

/**
 * The trainers' binary PLY, of any stream as it is. Map coordinates are written as doubles. Opacities that may exceed 1
 * get a property of their own beside the usual one, so that every program still reads the file.
 */
export async function writeSplatPly(
  run: SplatRun & { readonly count?: number },
  context: Pick<WriteContext, 'spool'> = { spool: blobSpool },
): Promise<Blob> {
  const [shValues, body] = [shValueCount(run.shDegree), context.spool()];
  let count = 0;
  let isFar: boolean | undefined;
  for await (const block of run.blocks) {
    isFar ??= block.positions instanceof Float64Array && localOrigin(block.positions).some(Boolean);
    count += block.count;
    await body.add(encodeRows(block, run, isFar));
  }
  const floats = [
    ...'nx ny nz'.split(' '),
    ...numbered('f_dc', 3),
    ...numbered('f_rest', shValues),
    'opacity',
    ...numbered('scale', 3),
    ...numbered('rot', 4),
    ...(run.hasCores ? [LINEAR_OPACITY] : []),
  ];
  const properties = [
    ...['x', 'y', 'z'].map((name) => `${isFar ? 'double' : 'float'} ${name}`),
    ...floats.map((name) => `float ${name}`),
  ];
  const header = binaryPlyHeader([{ name: 'vertex', count, properties }], traitComments(run));
  return new Blob([header, await body.close()], { type: 'application/octet-stream' });
}
