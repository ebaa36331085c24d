import * as bounds from '../../geometry/maths/bounds.ts';
import { SH_DC } from '../../geometry/splats/splats.ts';
import { quantized, warnOfCoarseness, type SplatRun, type WriteContext } from '../splat-output/writer.ts';
import { SPLAT_BYTES } from './read.ts';

export async function writeSplat({ shDegree, blocks }: SplatRun, context: WriteContext): Promise<Blob> {
  if (shDegree > 0) context.warn('A .splat file has no place for colour that changes with the view; it was left out.');
  const file = context.spool();
  let box = bounds.EMPTY;
  for await (const { count, positions, logScales, dc, opacities, rotations } of blocks) {
    box = bounds.union(box, bounds.ofPositions(positions));
    const bytes = new Uint8Array(count * SPLAT_BYTES);
    const floats = new Float32Array(bytes.buffer);
    for (let i = 0, at = 0; i < count; i++, at += SPLAT_BYTES) {
      for (let axis = 0; axis < 3; axis++) {
        floats[8 * i + axis] = positions[3 * i + axis];
        floats[8 * i + 3 + axis] = Math.exp(logScales[3 * i + axis]);
        bytes[at + 24 + axis] = quantized(255 * (SH_DC * dc[3 * i + axis] + 0.5), 255);
      }
      bytes[at + 27] = quantized(255 * opacities[i], 255);
      for (let component = 0; component < 4; component++)
        bytes[at + 28 + component] = quantized(127.5 * (rotations[4 * i + component] + 1), 255);
    }
    await file.add(bytes);
  }
  warnOfCoarseness(box, context);
  return file.close();
}
