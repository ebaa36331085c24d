import { fromHalf } from '../../geometry/maths/half.ts';
import { SH_DC, shValueCount, type ShDegree, type SplatBlock } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { emptyBlock, inBlocks, splatContents } from '../splat-blocks.ts';
import { readLayout, type KsplatLayout, type Section } from './layout.ts';

/** Where each SH value of a row goes in `SplatBlock.sh`. The file has degree after degree, and in each red, green, blue. */
const SH_PLACES = [1, 2, 3].flatMap((degree) =>
  [0, 1, 2].flatMap((channel) =>
    Array.from({ length: 2 * degree + 1 }, (_, i) => 3 * (degree * degree - 1 + i) + channel),
  ),
);

/** Gives the centre of one splat's bucket after another, as a view of three numbers. */
async function bucketWalker(blob: Blob, { buckets, count, start }: Section): Promise<() => Float32Array> {
  const { capacity, full, partial } = buckets;
  const damaged = (): never => refuse('its buckets do not hold all its splats');
  if (start - buckets.start !== 4 * partial + 12 * buckets.count || full + partial > buckets.count) damaged();
  const { buffer } = await readBytes(blob, buckets.start, start - buckets.start);
  const [sizes, centers] = [new Uint32Array(buffer, 0, partial), new Float32Array(buffer, 4 * partial)];
  if (sizes.reduce((sum, size) => sum + size, full * capacity) < count) damaged();
  let [bucket, left, center] = [-1, 0, centers];
  return () => {
    while (left === 0) {
      left = ++bucket < full ? capacity : sizes[bucket - full];
      center = centers.subarray(3 * bucket, 3 * bucket + 3);
    }
    left--;
    return center;
  };
}

async function* sectionBlocks(
  blob: Blob,
  { shapeBytes, shBytes, shRange: [least, most] }: KsplatLayout,
  section: Section,
  shDegree: ShDegree,
  context: ReadContext,
): AsyncGenerator<SplatBlock> {
  const { rowBytes, buckets } = section;
  const nextCenter = shapeBytes === 2 ? await bucketWalker(blob, section) : undefined;
  const [width, ownWidth, colorAt] = [shValueCount(shDegree), shValueCount(section.shDegree), 10 * shapeBytes];
  yield* inBlocks(section.count, context, async (first, count) => {
    const view = viewOf(await readBytes(blob, section.start + first * rowBytes, count * rowBytes));
    const real = (at: number, bytes: number): number => {
      if (bytes === 1) return least + ((most - least) * view.getUint8(at)) / 255;
      return bytes === 2 ? fromHalf(view.getUint16(at, true)) : view.getFloat32(at, true);
    };
    const block = emptyBlock(count, shDegree);
    for (let i = 0, at = 0; i < count; i++, at += rowBytes) {
      const center = nextCenter?.();
      for (let axis = 0; axis < 3; axis++) {
        block.positions[3 * i + axis] = center
          ? center[axis] + (view.getUint16(at + 2 * axis, true) - buckets.stepsToCenter) * buckets.step
          : real(at + 4 * axis, 4);
        block.logScales[3 * i + axis] = Math.log(real(at + (3 + axis) * shapeBytes, shapeBytes));
        block.dc[3 * i + axis] = (view.getUint8(at + colorAt + axis) / 255 - 0.5) / SH_DC;
      }
      for (let k = 0; k < 4; k++) block.rotations[4 * i + k] = real(at + (6 + k) * shapeBytes, shapeBytes);
      block.opacities[i] = view.getUint8(at + colorAt + 3) / 255;
      for (let k = 0; k < ownWidth; k++)
        block.sh[i * width + SH_PLACES[k]] = real(at + colorAt + 4 + k * shBytes, shBytes);
    }
    return block;
  });
}

export async function readKsplat({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const layout = await readLayout(blob);
  const { sections } = layout;
  const shDegree = Math.max(0, ...sections.map((section) => section.shDegree)) as ShDegree;
  async function* blocks(): AsyncGenerator<SplatBlock> {
    for (const [i, section] of sections.entries())
      yield* sectionBlocks(
        blob,
        layout,
        section,
        shDegree,
        stepOf(context, i / sections.length, (i + 1) / sections.length),
      );
  }
  return splatContents({ count: sections.reduce((sum, { count }) => sum + count, 0), shDegree, blocks: blocks() });
}
