import * as bounds from '../maths/bounds.ts';
import { clamp } from '../maths/clamp.ts';
import { codeSh } from './code-sh.ts';
import { toHalf } from '../maths/half.ts';
import { MAX_OPACITY, packOpacity } from './splat-opacity.ts';
import {
  SH_DC,
  shValueCount,
  SPLATS_PER_PAGE,
  type ShDegree,
  type SplatBlock,
  type SplatPage,
  type Splats,
  type SplatStream,
} from './splats.ts';
import * as vec3 from '../maths/vec3.ts';

/** Log scales are stored in 16 bits over plus and minus this: steps of 0.07% in size. */
export const LOG_SCALE_RANGE = 24;
/** Single precision resolves a millimetre at this distance; scenes further out are stored about their own middle. */
const FAR_FROM_ORIGIN = 8192;
/** SH is coded where it would take a splat past 64 bytes. */
const MAX_UNCODED_SH_BYTES = 28;
/** The lowest bits of a rotation's w and x count the turns of its axes, so that an export can undo them. */
const TURN_BITS = 0x10001;
const CORE_SAMPLES = 16384;
const CORE_MARGIN = 0.02;

export const halvesPerRow = (degree: ShDegree): number => Math.ceil(shValueCount(degree) / 8) * 8;

function packShRows(values: Float32Array, degree: ShDegree, rows: Uint16Array, firstRow: number): void {
  const [width, stride] = [shValueCount(degree), halvesPerRow(degree)];
  for (let from = 0, to = firstRow * stride; from < values.length; from += width, to += stride) {
    for (let i = 0; i < width; i++) rows[to + i] = toHalf(values[from + i]);
  }
}

/** Faster in V8 than `Math.round`, and this runs eight times a splat. */
const round = (value: number): number => Math.floor(value + 0.5);

function packLogScale(logScale: number): number {
  return round(clamp(logScale * (32767 / LOG_SCALE_RANGE), -32767, 32767)) & 0xffff;
}

function packSignedPair(low: number, high: number): number {
  return (round(low * 32767) & 0xffff) | (round(high * 32767) << 16);
}

/** Packs `count` splats from `block[first]` on into `page[slot]` on, and returns how many it had to drop. */
function packRun(
  block: SplatBlock,
  first: number,
  count: number,
  page: SplatPage,
  slot: number,
  origin: vec3.Vec3,
  mostOpacity: number,
): number {
  const { positions, logScales, rotations, opacities, dc, shLabels } = block;
  const { centers, shapes } = page;
  const centerFloats = new Float32Array(centers.buffer);
  let dropped = 0;
  for (let i = first, at = slot; i < first + count; i++, at++) {
    for (let axis = 0; axis < 3; axis++) centerFloats[4 * at + axis] = positions[3 * i + axis] - origin[axis];
    let w = rotations[4 * i];
    let x = rotations[4 * i + 1];
    let y = rotations[4 * i + 2];
    let z = rotations[4 * i + 3];
    const norm = Math.sqrt(w * w + x * x + y * y + z * z);
    const largest = Math.max(logScales[3 * i], logScales[3 * i + 1], logScales[3 * i + 2]);
    const place = centerFloats[4 * at] + centerFloats[4 * at + 1] + centerFloats[4 * at + 2];
    if (!Number.isFinite(place + norm) || Number.isNaN(largest) || Number.isNaN(opacities[i])) {
      centers.fill(0, 4 * at, 4 * at + 4);
      dropped++;
      continue;
    }
    if (norm === 0) w = 1;
    // The largest axis goes first, so that culling reads `centers` alone. Each turn of the axes, (x, y, z) to
    // (y, z, x), is undone by multiplying the rotation by (1, 1, 1, 1) / 2.
    const turns = logScales[3 * i] === largest ? 0 : logScales[3 * i + 1] === largest ? 1 : 2;
    for (let turn = 0; turn < turns; turn++) {
      const a = w - x - y - z;
      const b = w + x + y - z;
      const c = w - x + y + z;
      z = (w + x - y + z) / 2;
      w = a / 2;
      x = b / 2;
      y = c / 2;
    }
    const unit = 1 / (norm || 1);
    centers[4 * at + 3] = packLogScale(largest) | (packOpacity(Math.min(opacities[i], mostOpacity)) << 16);
    shapes[5 * at] = (packSignedPair(w * unit, x * unit) & ~TURN_BITS) | (turns & 1) | ((turns & 2) << 15);
    shapes[5 * at + 1] = packSignedPair(y * unit, z * unit);
    shapes[5 * at + 2] =
      packLogScale(logScales[3 * i + ((turns + 1) % 3)]) | (packLogScale(logScales[3 * i + ((turns + 2) % 3)]) << 16);
    shapes[5 * at + 3] = toHalf(SH_DC * dc[3 * i] + 0.5) | (toHalf(SH_DC * dc[3 * i + 1] + 0.5) << 16);
    shapes[5 * at + 4] = toHalf(SH_DC * dc[3 * i + 2] + 0.5) | ((shLabels ? shLabels[i] : 0) << 16);
  }
  return dropped;
}

/** Every `step`th finite point, as three sorted axes. */
function sortedAxes(arrays: readonly ArrayLike<number>[], step: number): Float64Array[] {
  const axes: number[][] = [[], [], []];
  for (const positions of arrays) {
    for (let at = 0; at < positions.length; at += 3 * step) {
      if (!Number.isFinite(positions[at] + positions[at + 1] + positions[at + 2])) continue;
      for (let axis = 0; axis < 3; axis++) axes[axis].push(positions[at + axis]);
    }
  }
  return axes.map((values) => new Float64Array(values).sort());
}

function quantile(axes: Float64Array[], share: number): vec3.Vec3 {
  const index = Math.round(share * (axes[0].length - 1));
  return [axes[0][index], axes[1][index], axes[2][index]];
}

/** Of packed points, without the outermost on each side. Nothing if none is finite. */
export function coreBoundsOf(samples: readonly ArrayLike<number>[]): bounds.Bounds | undefined {
  const axes = sortedAxes(samples, 1);
  return axes[0].length ? { min: quantile(axes, CORE_MARGIN), max: quantile(axes, 1 - CORE_MARGIN) } : undefined;
}

function chooseOrigin(block: SplatBlock): vec3.Vec3 {
  const middle = quantile(sortedAxes([block.positions], Math.ceil(block.count / 64)), 0.5);
  return middle.some((value) => Math.abs(value) > FAR_FROM_ORIGIN) ? middle : [0, 0, 0];
}

function withCodedSh(page: SplatPage, degree: ShDegree, splatsServed: number): SplatPage {
  if (page.sh.byteLength <= MAX_UNCODED_SH_BYTES * splatsServed) return page;
  return { ...page, codedSh: codeSh({ halves: page.sh, width: shValueCount(degree), stride: halvesPerRow(degree) }) };
}

/** Turns a reader's floats into the pages that the GPU draws from: 36 bytes a splat, plus SH. */
export async function packSplats(stream: SplatStream): Promise<Splats> {
  const { shDegree, shPalette } = stream;
  const width = shValueCount(shDegree);
  const palette =
    shPalette && width > 0 ? new Uint16Array((shPalette.length / width) * halvesPerRow(shDegree)) : undefined;
  if (shPalette && palette) packShRows(shPalette, shDegree, palette, 0);

  const pages: SplatPage[] = [];
  const samples: Float64Array[] = [];
  const sampleStep = Math.ceil(stream.count / CORE_SAMPLES);
  let origin: vec3.Vec3 | undefined;
  let box = bounds.EMPTY;
  let [packed, dropped] = [0, 0];
  for await (const block of stream.blocks) {
    if (packed + block.count > stream.count) throw new RangeError(`more splats than the ${stream.count} announced`);
    if (block.count === 0) continue;
    origin ??= chooseOrigin(block);
    box = bounds.union(box, bounds.ofPositions(block.positions));
    samples.push(
      Float64Array.from(
        { length: 3 * Math.ceil(block.count / sampleStep) },
        (_, i) => block.positions[(i - (i % 3)) * sampleStep + (i % 3)],
      ),
    );
    for (let first = 0; first < block.count;) {
      const slot = packed % SPLATS_PER_PAGE;
      if (slot === 0) {
        const count = Math.min(SPLATS_PER_PAGE, stream.count - packed);
        const sh = palette ?? new Uint16Array(count * halvesPerRow(shDegree));
        pages.push({ count, centers: new Uint32Array(4 * count), shapes: new Uint32Array(5 * count), sh });
      }
      const page = pages[pages.length - 1];
      const count = Math.min(block.count - first, page.count - slot);
      dropped += packRun(block, first, count, page, slot, origin, stream.hasCores ? MAX_OPACITY : 1);
      if (block.sh && !palette && width > 0) {
        packShRows(block.sh.subarray(first * width, (first + count) * width), shDegree, page.sh, slot);
      }
      first += count;
      packed += count;
    }
  }
  if (packed < stream.count) throw new RangeError(`only ${packed} splats of the ${stream.count} announced`);

  const coreBounds = coreBoundsOf(samples) ?? box;
  const hasPalette = palette !== undefined;
  return {
    count: packed - dropped,
    dropped,
    shDegree,
    hasPalette,
    antialiased: stream.antialiased,
    hasCores: stream.hasCores,
    upAxis: stream.upAxis,
    formerAxes: stream.formerAxes,
    hiddenAround: stream.hiddenAround,
    part: stream.part,
    pages: pages.map((page) => withCodedSh(page, shDegree, hasPalette ? stream.count : page.count)),
    origin: origin ?? [0, 0, 0],
    bounds: box,
    coreBounds,
  };
}
