/** The points of one scan of an E57 file. */
import { viewOf, type Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';
import { CloudBuilder, SLOT, type CloudPiece } from '../points/cloud-builder.ts';
import type { ReadContext } from '../reader.ts';
import { Field } from './field.ts';
import type { PageReader } from './pages.ts';
import { childOf, numberOf, type E57Element } from './tree.ts';

const CARTESIAN = ['cartesianX', 'cartesianY', 'cartesianZ'];
const SPHERICAL = ['sphericalRange', 'sphericalAzimuth', 'sphericalElevation'];
const COLOR = ['colorRed', 'colorGreen', 'colorBlue'];
const NORMAL = ['nor:normalX', 'nor:normalY', 'nor:normalZ'];
const [INDEX_PACKET, DATA_PACKET, EMPTY_PACKET] = [0, 1, 2];
/** The states of a point. The third is that nothing is known of it. */
const [VALID, DIRECTION_ONLY] = [0, 1];
const SECTION_HEADER_BYTES = 32;
const RECORDS_AT_ONCE = 65_536;
const DAMAGED = 'the points of a scan are damaged';

/** Each field that is not a group has a stream, in this order. */
const leavesOf = (element: E57Element): E57Element[] =>
  /^(Structure|Vector)$/.test(element.attributes.type ?? '') ? element.children.flatMap(leavesOf) : [element];

/** The bytes that the next packet adds to each stream. Packets of other kinds add none. */
async function readPacket(pages: PageReader, streamCount: number): Promise<Bytes[]> {
  const head = viewOf(await pages.take(4));
  const [kind, length] = [head.getUint8(0), head.getUint16(2, true) + 1 - 4];
  if (length < 0 || ![INDEX_PACKET, DATA_PACKET, EMPTY_PACKET].includes(kind)) refuse(DAMAGED);
  const body = await pages.take(length);
  if (kind !== DATA_PACKET) return [];
  const view = viewOf(body);
  let at = 2 + 2 * streamCount;
  if (at > length || view.getUint16(0, true) !== streamCount) refuse(DAMAGED);
  return Array.from({ length: streamCount }, (_, stream) => {
    const start = at;
    at += view.getUint16(2 + 2 * stream, true);
    return at <= length ? body.subarray(start, at) : refuse(DAMAGED);
  });
}

function toCartesian(point: Float64Array): void {
  const [range, azimuth, elevation] = [point[0], point[1], point[2]];
  point[0] = range * Math.cos(elevation) * Math.cos(azimuth);
  point[1] = range * Math.cos(elevation) * Math.sin(azimuth);
  point[2] = range * Math.sin(elevation);
}

export const recordCountOf = (scan: E57Element): number => Number(childOf(scan, 'points')?.attributes.recordCount ?? 0);

/** `pagesFrom` reads on from a byte of the file. Directions in which the scanner had no return are left out. */
export async function readScan(
  scan: E57Element,
  pagesFrom: (start: number) => PageReader,
  context: ReadContext,
): Promise<CloudPiece[]> {
  const points = childOf(scan, 'points');
  const leaves = leavesOf(childOf(points, 'prototype') ?? refuse('a scan does not list its fields'));
  const used: { field: Field; stream: number; slot: number }[] = [];
  /** Takes these fields for the slots from `firstSlot` on, if the scan has them all. */
  const take = (names: readonly string[], firstSlot: number): Field | undefined => {
    const streams = names.map((name) => leaves.findIndex((leaf) => leaf.name === name));
    if (streams.includes(-1)) return undefined;
    used.push(...streams.map((stream, i) => ({ field: new Field(leaves[stream]), stream, slot: firstSlot + i })));
    return used.at(-names.length)!.field;
  };
  const cartesian = take(CARTESIAN, SLOT.position);
  const { step } = cartesian ?? take(SPHERICAL, SLOT.position) ?? refuse('a scan has no positions');
  // It borrows the slot of the class, which E57 does not have.
  take([cartesian ? 'cartesianInvalidState' : 'sphericalInvalidState'], SLOT.class);
  const red = take(COLOR, SLOT.color);
  const brightest = numberOf(childOf(scan, 'colorLimits'), 'colorRedMaximum') ?? red?.limit ?? 0;
  const cloud = new CloudBuilder({
    color: !!red,
    fullColor: brightest > 0 && brightest < 2 ** 16 ? brightest : undefined,
    normal: !!take(NORMAL, SLOT.normal),
    intensity: !!take(['intensity'], SLOT.intensity),
    step,
  });
  const { point } = cloud;

  const section = viewOf(await pagesFrom(Number(points?.attributes.fileOffset)).take(SECTION_HEADER_BYTES));
  if (section.getUint8(0) !== 1) refuse(DAMAGED);
  const pages = pagesFrom(Number(section.getBigUint64(16, true)));
  const [total, slots] = [recordCountOf(scan), used.map(({ slot }) => slot)];
  let doubtful = 0;
  for (let done = 0; done < total;) {
    const count = Math.min(total - done, RECORDS_AT_ONCE, ...used.map(({ field }) => field.ready));
    if (count === 0) {
      const streams = await readPacket(pages, leaves.length);
      if (streams.length > 0) for (const { field, stream } of used) field.append(streams[stream]);
      continue;
    }
    const columns = used.map(({ field }) => field.read(count));
    for (let i = 0; i < count; i++) {
      for (let column = 0; column < slots.length; column++) point[slots[column]] = columns[column][i];
      const isDoubtful = point[SLOT.class] === DIRECTION_ONLY && !cartesian && point[0] > 0;
      if (isDoubtful) doubtful++;
      else if (point[SLOT.class] !== VALID) continue;
      if (!cartesian) toCartesian(point);
      cloud.add();
    }
    context.progress((done += count) / total);
  }
  if (doubtful > 0)
    context.warn(`Points whose range the file marks as unreliable are shown at that range: ${formatCount(doubtful)}.`);
  return cloud.finish(context);
}
