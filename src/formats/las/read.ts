import { formatCount } from '../limits.ts';
import { CloudBuilder, SLOT } from '../points/cloud-builder.ts';
import { cloudContents } from '../points/contents.ts';
import { visitRecords } from '../points/records.ts';
import type { Reader } from '../reader.ts';
import { readLasHeader } from './header.ts';

/** By point format, where a record's colour stands. */
const COLOR_AT: Partial<Record<number, number>> = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };
/** From this point format on, the class has a byte of its own, behind that of the flags. */
const FIRST_WIDE_FORMAT = 6;

/** LAS, LAZ and COPC, which is a LAZ whose chunks are the nodes of an octree. */
export const readLas: Reader = async ({ blob }, context) => {
  const header = await readLasHeader(blob);
  const { pointFormat, scale, offset } = header;
  const colorAt = COLOR_AT[pointFormat];
  const [classAt, classBits, withheldBit] = pointFormat < FIRST_WIDE_FORMAT ? [15, 0x1f, 0x80] : [16, 0xff, 0x04];
  const step = Math.min(...scale.map(Math.abs));
  const cloud = new CloudBuilder({ color: colorAt !== undefined, intensity: true, class: true, step });
  const { point } = cloud;
  let withheld = 0;
  const visit = (view: DataView, at: number): void => {
    if (view.getUint8(at + 15) & withheldBit) {
      withheld++;
      return;
    }
    for (let axis = 0; axis < 3; axis++) {
      point[axis] = view.getInt32(at + 4 * axis, true) * scale[axis] + offset[axis];
      if (colorAt) point[SLOT.color + axis] = view.getUint16(at + colorAt + 2 * axis, true);
    }
    point[SLOT.intensity] = view.getUint16(at + 12, true);
    point[SLOT.class] = view.getUint8(at + classAt) & classBits;
    cloud.add();
  };
  if (header.isCompressed) await (await import('./laz.ts')).visitCompressed(blob, header, context, visit);
  else await visitRecords(blob, header.records, context, visit);
  if (withheld > 0) context.warn(`Points that the file marks as withheld were left out: ${formatCount(withheld)}.`);
  return cloudContents([{ pieces: cloud.finish(context) }]);
};
