/** The headers of GaussianSplats3D's `.ksplat`: one for the file, then one for each section of splats. */
import { shValueCount, type ShDegree } from '../../geometry/splats/splats.ts';
import { readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkHolds, MAX_SPLAT_SETS, MAX_SPLATS } from '../limits.ts';

const [HEADER_BYTES, SECTION_HEADER_BYTES] = [4096, 1024];
const USUAL_SH_RANGE = 1.5;
const USUAL_STEPS = 32767;

/** The bytes of each number of a splat's shape, and of each SH value, by the level of compression. */
const LEVELS = [
  { shapeBytes: 4, shBytes: 4 },
  { shapeBytes: 2, shBytes: 2 },
  { shapeBytes: 2, shBytes: 1 },
];

/** Compressed positions count in steps from a corner of their bucket. The full buckets come first. */
export interface Buckets {
  readonly capacity: number;
  readonly full: number;
  readonly partial: number;
  readonly count: number;
  /** Where the sizes of the partial ones lie in the file. All the centres follow. */
  readonly start: number;
  readonly stepsToCenter: number;
  readonly step: number;
}

export interface Section {
  readonly count: number;
  readonly shDegree: ShDegree;
  readonly start: number;
  readonly rowBytes: number;
  readonly buckets: Buckets;
}

export interface KsplatLayout {
  readonly shapeBytes: number;
  readonly shBytes: number;
  /** What the bytes 0 and 255 of SH stand for. */
  readonly shRange: readonly [number, number];
  readonly sections: readonly Section[];
}

/** It has no signature, but its header is version 0.1, a few small numbers, and then nearly all zeros. */
export function looksLikeKsplat(head: Uint8Array): boolean {
  if (head.length < HEADER_BYTES + SECTION_HEADER_BYTES || head[0] !== 0 || head[1] !== 1) return false;
  return head[4] > 0 && head[20] < LEVELS.length && head.subarray(44, HEADER_BYTES).every((byte) => byte === 0);
}

export async function readLayout(blob: Blob): Promise<KsplatLayout> {
  checkHolds(blob.size, HEADER_BYTES);
  const header = viewOf(await readBytes(blob, 0, HEADER_BYTES));
  const [major, minor, sectionCount] = [header.getUint8(0), header.getUint8(1), header.getUint32(4, true)];
  if (major !== 0 || minor < 1)
    refuse(`it is not a .ksplat file, or is of version ${major}.${minor}; Tessera reads 0.1`);
  const { shapeBytes, shBytes } = LEVELS[header.getUint16(20, true)] ?? refuse('its level of compression is unknown');
  checkCount(sectionCount, MAX_SPLAT_SETS, 'sections');
  let end = HEADER_BYTES + sectionCount * SECTION_HEADER_BYTES;
  checkHolds(blob.size, end);
  const view = viewOf(await readBytes(blob, HEADER_BYTES, end - HEADER_BYTES));
  const sections = Array.from({ length: sectionCount }, (_, index): Section => {
    const at = index * SECTION_HEADER_BYTES;
    const word = (offset: number): number => view.getUint32(at + offset, true);
    const [count, room, shDegree] = [word(0), word(4), view.getUint16(at + 40, true) as ShDegree];
    if (shDegree > 3 || count > room) refuse(`the header of section ${index} is damaged`);
    const stepsToCenter = word(24) || USUAL_STEPS;
    const step = view.getFloat32(at + 16, true) / 2 / stepsToCenter;
    const buckets = {
      capacity: word(8),
      count: word(12),
      full: word(32),
      partial: word(36),
      start: end,
      stepsToCenter,
      step,
    };
    const start = end + 4 * buckets.partial + view.getUint16(at + 20, true) * buckets.count;
    const rowBytes = 10 * shapeBytes + 4 + shValueCount(shDegree) * shBytes;
    checkHolds(blob.size, (end = start + room * rowBytes));
    return { count, shDegree, start, rowBytes, buckets };
  });
  checkCount(
    sections.reduce((sum, { count }) => sum + count, 0),
    MAX_SPLATS,
    'splats',
  );
  const shRange = [
    header.getFloat32(36, true) || -USUAL_SH_RANGE,
    header.getFloat32(40, true) || USUAL_SH_RANGE,
  ] as const;
  return { shapeBytes, shBytes, shRange, sections: sections.filter(({ count }) => count > 0) };
}
