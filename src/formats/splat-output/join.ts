import { gather } from '../../geometry/maths/arrays.ts';
import { MAX_OPACITY } from '../../geometry/splats/splat-opacity.ts';
import { shValueCount, type SplatBlock, type SplatStream } from '../../geometry/splats/splats.ts';
import { emptyBlock } from '../splat-blocks.ts';
import type { SplatRun } from './writer.ts';

/** Colours beyond what a half float holds, and sizes beyond what a float can square, are drawn no differently. */
const [LARGEST_COLOR, LARGEST_LOG_SCALE] = [65504, 40];

const limited = (value: number, limit: number): number =>
  value > limit ? limit : value < -limit ? -limit : value || 0;

interface Layout extends Pick<SplatRun, 'shDegree' | 'hasCores' | 'upAxis' | 'antialiased'> {
  /** The writer takes the one stream's palette as it is, so the blocks need only their labels. */
  readonly keepsPalette?: boolean;
}

function soundSplats({ count, positions, logScales, rotations, opacities }: SplatBlock): Uint32Array {
  const sound = new Uint32Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) {
    const place = Math.fround(
      Math.abs(positions[3 * i]) + Math.abs(positions[3 * i + 1]) + Math.abs(positions[3 * i + 2]),
    );
    const turn = rotations[4 * i] + rotations[4 * i + 1] + rotations[4 * i + 2] + rotations[4 * i + 3];
    const largest = Math.max(logScales[3 * i], logScales[3 * i + 1], logScales[3 * i + 2]);
    if (Number.isFinite(place + turn) && !Number.isNaN(largest) && !Number.isNaN(opacities[i])) sound[found++] = i;
  }
  return sound.subarray(0, found);
}

function cleaned(block: SplatBlock, stream: SplatStream, { shDegree, hasCores }: Layout): SplatBlock {
  const kept = soundSplats(block);
  const clean = { ...emptyBlock(kept.length, shDegree), positions: new Float64Array(3 * kept.length) };
  const [ownWidth, width] = [shValueCount(stream.shDegree), shValueCount(shDegree)];
  const { positions, logScales, rotations, opacities, dc, shLabels } = block;
  const sh = shLabels ? stream.shPalette : block.sh;
  const shared = sh ? Math.min(width, ownWidth) : 0;
  for (let to = 0; to < kept.length; to++) {
    const from = kept[to];
    const opacity = Math.max(0, Math.min(stream.hasCores ? MAX_OPACITY : 1, opacities[from]));
    // Without its core, a splat covers as much if its area grows by its opacity.
    const widening = opacity > 1 && !hasCores ? Math.log(opacity) / 2 : 0;
    clean.opacities[to] = hasCores ? opacity : Math.min(1, opacity);
    for (let axis = 0; axis < 3; axis++) {
      clean.positions[3 * to + axis] = positions[3 * from + axis];
      clean.logScales[3 * to + axis] = limited(logScales[3 * from + axis] + widening, LARGEST_LOG_SCALE);
      clean.dc[3 * to + axis] = limited(dc[3 * from + axis], LARGEST_COLOR);
    }
    let squares = 0;
    for (let i = 4 * from; i < 4 * from + 4; i++) squares += rotations[i] * rotations[i];
    if (squares === 0) clean.rotations[4 * to] = 1;
    else
      for (let i = 0, length = Math.sqrt(squares); i < 4; i++)
        clean.rotations[4 * to + i] = rotations[4 * from + i] / length;
    const row = (shLabels ? shLabels[from] : from) * ownWidth;
    for (let i = 0; i < shared; i++) clean.sh[to * width + i] = limited(sh![row + i], LARGEST_COLOR);
  }
  return { ...clean, shLabels: shLabels && gather(shLabels, 1, kept) };
}

/** Several streams as one run of the given layout, without the splats that are not numbers. `onBlock` is told of each block. */
export function joinStreams(
  streams: readonly SplatStream[],
  layout: Layout,
  onBlock: (read: number, kept: number) => void,
): SplatRun {
  const [first] = streams;
  const { keepsPalette } = layout;
  async function* blocks(): AsyncGenerator<SplatBlock> {
    for (const stream of streams) {
      for await (const block of stream.blocks) {
        const clean = cleaned(block, stream, keepsPalette ? { ...layout, shDegree: 0 } : layout);
        onBlock(block.count, clean.count);
        if (clean.count > 0) yield clean;
      }
    }
  }
  const shPalette = keepsPalette ? first.shPalette?.map((value) => limited(value, LARGEST_COLOR)) : undefined;
  return { ...layout, shPalette, blocks: blocks() };
}
