/** antimatter15's `.splat`: no header, and 32 bytes a splat. Position and scale are floats; colour and rotation, bytes. */
import { SH_DC, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readBytes, type Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_SPLATS } from '../limits.ts';
import type { Contents, ReadContext } from '../reader.ts';
import { byteTable, emptyBlock, inBlocks, splatContents } from '../splat-blocks.ts';

export const SPLAT_BYTES = 32;
const DC = byteTable((byte) => (byte / 255 - 0.5) / SH_DC);

function decode(bytes: Bytes): SplatBlock {
  const floats = new Float32Array(bytes.buffer);
  const block = emptyBlock(bytes.length / SPLAT_BYTES, 0);
  for (let i = 0, at = 0; i < block.count; i++, at += SPLAT_BYTES) {
    for (let axis = 0; axis < 3; axis++) {
      block.positions[3 * i + axis] = floats[8 * i + axis];
      block.logScales[3 * i + axis] = Math.log(floats[8 * i + 3 + axis]);
      block.dc[3 * i + axis] = DC[bytes[at + 24 + axis]];
    }
    block.opacities[i] = bytes[at + 27] / 255;
    // Writers round 128 q + 128 down, so the middle of a step is half a unit up.
    for (let component = 0; component < 4; component++)
      block.rotations[4 * i + component] = bytes[at + 28 + component] / 127.5 - 1;
  }
  return block;
}

export async function readSplat({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const count = blob.size / SPLAT_BYTES;
  if (!Number.isInteger(count))
    refuse(`it is cut off, or not a .splat file: its size is no multiple of ${SPLAT_BYTES} bytes`);
  checkCount(count, MAX_SPLATS, 'splats');
  const blocks = inBlocks(count, context, async (first, length) =>
    decode(await readBytes(blob, first * SPLAT_BYTES, length * SPLAT_BYTES)),
  );
  return splatContents({ count, shDegree: 0, blocks });
}
