/** The header of a LAS file, versions 1.0 to 1.4 (ASPRS). LAZ and COPC files have the same. */
import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { byteString, readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkHolds, MAX_VERTICES } from '../limits.ts';
import type { Records } from '../points/records.ts';

export interface LasHeader {
  readonly records: Records;
  /** From 0 to 10. */
  readonly pointFormat: number;
  readonly isCompressed: boolean;
  /** A position is a point's integers times `scale`, plus `offset`. */
  readonly scale: Vec3;
  readonly offset: Vec3;
  /** As the header states it, which may be wrong. */
  readonly box: Bounds;
  /** Where the variable-length records begin. They end before the points. */
  readonly extrasStart: number;
}

/** By point format. A record may have extra bytes behind these. */
export const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];

const [SHORTEST_HEADER, HEADER_OF_1_4, EXTRA_HEADER] = [227, 375, 54];
const COMPRESSED_BITS = 0xc0;

export async function readLasHeader(blob: Blob): Promise<LasHeader> {
  const bytes = await readBytes(blob, 0, HEADER_OF_1_4);
  if (byteString(bytes.subarray(0, 4)) !== 'LASF') refuse('it is not a LAS or LAZ file');
  checkHolds(blob.size, SHORTEST_HEADER);
  const view = viewOf(bytes);
  const [extrasStart, start] = [view.getUint16(94, true), view.getUint32(96, true)];
  if (extrasStart < SHORTEST_HEADER || start < extrasStart) refuse('its header is damaged');
  checkHolds(blob.size, start);

  const [pointFormat, bytesEach] = [bytes[104] & ~COMPRESSED_BITS, view.getUint16(105, true)];
  if (pointFormat >= RECORD_BYTES.length) refuse(`its points have format ${pointFormat}, and LAS ends at format 10`);
  if (bytesEach < RECORD_BYTES[pointFormat]) refuse(`its points are too short for their format, ${pointFormat}`);
  const longCount = bytes[25] >= 4 && extrasStart >= HEADER_OF_1_4 ? Number(view.getBigUint64(247, true)) : 0;
  const count = longCount || view.getUint32(107, true);
  checkCount(count, MAX_VERTICES, 'points');

  const triple = (at: number, stride = 8): Vec3 => [
    view.getFloat64(at, true),
    view.getFloat64(at + stride, true),
    view.getFloat64(at + 2 * stride, true),
  ];
  const [scale, offset] = [triple(131), triple(155)];
  if (![...scale, ...offset].every(Number.isFinite) || scale.includes(0)) refuse('its scale or its offset is damaged');
  return {
    records: { start, count, bytesEach },
    pointFormat,
    isCompressed: (bytes[104] & COMPRESSED_BITS) !== 0,
    scale,
    offset,
    box: { min: triple(187, 16), max: triple(179, 16) },
    extrasStart,
  };
}

/** The content of the variable-length record with this user ID and record ID. */
export async function findExtra(
  blob: Blob,
  { extrasStart, records }: LasHeader,
  user: string,
  id: number,
): Promise<DataView | undefined> {
  const bytes = await readBytes(blob, extrasStart, records.start - extrasStart);
  const view = viewOf(bytes);
  for (let at = 0; at + EXTRA_HEADER <= bytes.length;) {
    const end = at + EXTRA_HEADER + view.getUint16(at + 20, true);
    if (view.getUint16(at + 18, true) === id && byteString(bytes.subarray(at + 2, at + 18)).startsWith(user))
      return viewOf(bytes.subarray(at + EXTRA_HEADER, end));
    at = end;
  }
  return undefined;
}
