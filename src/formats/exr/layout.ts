/** The header and the chunks of an OpenEXR file. three.js's decoder trusts both, so they are checked here first. */
import type { Size } from '../../geometry/pictures/raster-image.ts';
import { byteString, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkPanoramaSize } from '../hdr/shrink.ts';
import { checkCount, checkInflation, maxInflatedBytes } from '../limits.ts';

const MAGIC = 'v/1\x01';
const MAX_PIXELS = 2 ** 27;
const [TILED, DEEP, MULTI_PART] = [2, 8, 16];
const [HALF, FLOAT] = [1, 2];
/** By compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const ROWS_PER_CHUNK = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const CUT_OFF = 'it is cut off';
const SAVE_PLAIN = 'Save it as a plain RGB picture';

/** The attributes that say how to read the pixels, each with its type and, where that is fixed, its size. */
const NEEDED = new Map<string, [string, number?]>([
  ['channels', ['chlist']],
  ['chromaticities', ['chromaticities', 32]],
  ['compression', ['compression', 1]],
  ['dataWindow', ['box2i', 16]],
  ['displayWindow', ['box2i', 16]],
  ['envmap', ['envmap', 1]],
  ['lineOrder', ['lineOrder', 1]],
  ['pixelAspectRatio', ['float', 4]],
  ['screenWindowCenter', ['v2f', 8]],
  ['screenWindowWidth', ['float', 4]],
  ['tiles', ['tiledesc', 9]],
]);

export const isExr = async (blob: Blob): Promise<boolean> => byteString(await readBytes(blob, 0, 4)) === MAGIC;

/** Names have at most 255 bytes, and end in a zero. */
function nameAt(bytes: Bytes, at: number): string {
  const length = bytes.subarray(at, at + 256).indexOf(0);
  if (length < 0) refuse(at + 256 > bytes.length ? CUT_OFF : 'its header is damaged');
  return byteString(bytes.subarray(at, at + length));
}

interface Header {
  readonly values: ReadonlyMap<string, Bytes>;
  /** The needed attributes as they are stored. */
  readonly kept: readonly Bytes[];
  readonly end: number;
}

function readHeader(bytes: Bytes): Header {
  const [values, kept] = [new Map<string, Bytes>(), [] as Bytes[]];
  for (let at = 8; ;) {
    const name = nameAt(bytes, at);
    if (name === '') return { values, kept, end: at + 1 };
    const type = nameAt(bytes, at + name.length + 1);
    const start = at + name.length + type.length + 6;
    const end = start > bytes.length ? Infinity : start + viewOf(bytes).getUint32(start - 4, true);
    if (end > bytes.length) refuse(CUT_OFF);
    if (NEEDED.has(name)) {
      const [wanted, size = end - start] = NEEDED.get(name)!;
      if (type !== wanted || size !== end - start || values.has(name)) refuse(`its attribute "${name}" is damaged`);
      values.set(name, bytes.subarray(start, end));
      kept.push(bytes.subarray(at, end));
    }
    at = end;
  }
}

/** The type of each channel, by its name. */
function readChannels(list: Bytes): Map<string, number> {
  const types = new Map<string, number>();
  for (let at = 0; at !== list.length - 1; at += 16) {
    const name = nameAt(list, at);
    at += name.length + 1;
    if (at + 16 >= list.length) refuse('its list of channels is damaged');
    const [type, , stepX, stepY] = [0, 4, 8, 12].map((offset) => viewOf(list).getInt32(at + offset, true));
    if (type !== HALF && type !== FLOAT) refuse(`it has a channel of whole numbers. ${SAVE_PLAIN}`);
    if (stepX !== 1 || stepY !== 1) refuse(`its colours are stored at a lower resolution. ${SAVE_PLAIN}`);
    types.set(name, type);
  }
  return types;
}

/** Of all its mipmap levels. */
function countTiles({ width, height }: Size, description: Bytes): number {
  const [across, down] = [0, 4].map((offset) => viewOf(description).getUint32(offset, true));
  const [levelMode, round] = [description[8] & 15, description[8] >> 4 ? Math.ceil : Math.floor];
  if (levelMode > 1) refuse(`it is stored as a ripmap. ${SAVE_PLAIN}`);
  const levels = levelMode === 0 ? 1 : round(Math.log2(Math.max(width, height))) + 1;
  let count = 0;
  for (let level = 0; level < levels; level++) {
    const [columns, rows] = [width, height].map((side) => Math.max(1, round(side / 2 ** level)));
    count += Math.ceil(columns / across) * Math.ceil(rows / down);
  }
  return count;
}

export interface ExrLayout extends Size {
  /** Its colours have 32 bits. */
  readonly isFloat: boolean;
  /** The same picture with only the attributes that it needs. It is the given file itself if that has no others. */
  readonly bare: Blob;
}

export async function readExrLayout(blob: Blob): Promise<ExrLayout> {
  const bytes = await readBytes(blob);
  const view = viewOf(bytes);
  if (bytes[5] & (DEEP | MULTI_PART)) refuse(`it has several parts or deep pixels. ${SAVE_PLAIN}`);
  const { values, kept, end: headerEnd } = readHeader(bytes);
  const valueOf = (name: string): Bytes => values.get(name) ?? refuse(`its header lacks "${name}"`);
  if (values.get('envmap')?.[0]) refuse('it is a cube map. Save it as a panorama by longitude and latitude');

  const [left, top, right, bottom] = [0, 4, 8, 12].map((at) => viewOf(valueOf('dataWindow')).getInt32(at, true));
  const size = { width: right - left + 1, height: bottom - top + 1 };
  checkPanoramaSize(size);
  checkCount(size.width * size.height, MAX_PIXELS, 'pixels');
  const types = readChannels(valueOf('channels'));
  const colors = new Set((types.has('R') ? ['R', 'G', 'B'] : ['Y']).map((name) => types.get(name)));
  if (colors.size > 1 || colors.has(undefined)) refuse(`it has no channels R, G and B of one type. ${SAVE_PLAIN}`);
  const pixelBytes = [...types.values()].reduce((sum, type) => sum + 2 * type, 0);
  checkInflation(size.width * size.height * pixelBytes, maxInflatedBytes(blob.size));
  const rows =
    ROWS_PER_CHUNK[valueOf('compression')[0]] ?? refuse('its compression is unknown. Save it with ZIP or PIZ');

  const isTiled = (bytes[5] & TILED) > 0;
  const chunks = isTiled ? countTiles(size, valueOf('tiles')) : Math.ceil(size.height / rows);
  const [tableEnd, chunkHeaderBytes] = [headerEnd + 8 * chunks, isTiled ? 20 : 8];
  let end = tableEnd;
  const missingRows = new Set(isTiled ? [] : Array.from({ length: chunks }, (_, i) => top + i * rows));
  for (let chunk = 0; chunk < chunks; chunk++) {
    if (end + chunkHeaderBytes > bytes.length) refuse(CUT_OFF);
    if (!isTiled && !missingRows.delete(view.getInt32(end, true))) refuse('its rows are damaged');
    end += chunkHeaderBytes + view.getUint32(end + chunkHeaderBytes - 4, true);
  }
  if (end > bytes.length) refuse(CUT_OFF);

  const layout = { ...size, isFloat: colors.has(FLOAT) };
  const dropped = kept.reduce((rest, { length }) => rest - length, headerEnd - 9);
  if (dropped === 0 && end === bytes.length) return { ...layout, bare: blob };
  for (let at = headerEnd; at < tableEnd; at += 8)
    view.setBigUint64(at, view.getBigUint64(at, true) - BigInt(dropped), true);
  const parts = [bytes.subarray(0, 8), ...kept, bytes.subarray(headerEnd - 1, tableEnd), blob.slice(tableEnd, end)];
  return { ...layout, bare: new Blob(parts) };
}
