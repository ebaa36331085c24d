import { subset } from '../../geometry/splats/edit-splats.ts';
import { MAX_OPACITY } from '../../geometry/splats/splat-opacity.ts';
import { shValueCount, type SplatBlock, type SplatStream } from '../../geometry/splats/splats.ts';
import type { SplatRun } from './writer.ts';

/** Colours beyond what a half float holds, and sizes beyond what a float can square, are drawn no differently. */
const [LARGEST_COLOR, LARGEST_LOG_SCALE] = [65504, 40];

/** What is not a number becomes zero. Most files need no change, and then the values are not copied. */
function limited(values: Float32Array, most: number, least = -most): Float32Array {
  for (let i = 0; i < values.length; i++) {
    if (!(values[i] >= least && values[i] <= most))
      return values.map((value) => Math.max(least, Math.min(most, value)) || 0);
  }
  return values;
}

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

function unitRotations(rotations: Float32Array): Float32Array {
  const unit = new Float32Array(rotations.length);
  for (let at = 0; at < unit.length; at += 4) {
    const w = rotations[at];
    const x = rotations[at + 1];
    const y = rotations[at + 2];
    const z = rotations[at + 3];
    const length = Math.sqrt(w * w + x * x + y * y + z * z);
    if (length === 0) unit[at] = 1;
    else for (let i = at; i < at + 4; i++) unit[i] = rotations[i] / length;
  }
  return unit;
}

/** A row of `width` values for each splat. */
function shRows({ count, sh: own, shLabels }: SplatBlock, stream: SplatStream, width: number): Float32Array {
  const [sh, ownWidth] = [shLabels ? stream.shPalette : own, shValueCount(stream.shDegree)];
  if (sh && !shLabels && ownWidth === width) return sh;
  const [rows, shared] = [new Float32Array(count * width), sh ? Math.min(width, ownWidth) : 0];
  for (let splat = 0; splat < count && shared > 0; splat++) {
    const row = (shLabels ? shLabels[splat] : splat) * ownWidth;
    for (let i = 0; i < shared; i++) rows[splat * width + i] = sh![row + i];
  }
  return rows;
}

/** It shares with the given block whatever needs no change. */
function cleaned(given: SplatBlock, stream: SplatStream, { shDegree, hasCores }: Layout): SplatBlock {
  const kept = soundSplats(given);
  const block = kept.length === given.count ? given : subset(given, kept);
  const opacities = limited(block.opacities, stream.hasCores ? MAX_OPACITY : 1, 0);
  const losesCores = stream.hasCores && !hasCores;
  // Without its core, a splat covers as much if its area grows by its opacity.
  const logScales = losesCores
    ? block.logScales.map((value, at) => value + Math.log(Math.max(1, opacities[Math.floor(at / 3)])) / 2)
    : block.logScales;
  return {
    count: block.count,
    positions: block.positions instanceof Float64Array ? block.positions : new Float64Array(block.positions),
    logScales: limited(logScales, LARGEST_LOG_SCALE),
    rotations: unitRotations(block.rotations),
    opacities: losesCores ? limited(opacities, 1) : opacities,
    dc: limited(block.dc, LARGEST_COLOR),
    sh: limited(shRows(block, stream, shValueCount(shDegree)), LARGEST_COLOR),
    shLabels: block.shLabels,
  };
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
  const shPalette = keepsPalette ? limited(first.shPalette!, LARGEST_COLOR) : undefined;
  return { ...layout, shPalette, blocks: blocks() };
}
