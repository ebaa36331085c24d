/** The table of contents at the end of a zip, ZIP64 included (PKWARE's APPNOTE, section 4.3). */
import { decodeText } from '../bytes/encoding.ts';
import { readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_ZIP_ENTRIES } from '../limits.ts';
import { joinPaths } from '../source.ts';

export interface ZipEntry {
  readonly path: string;
  readonly method: number;
  readonly encrypted: boolean;
  readonly crc: number;
  readonly packedBytes: number;
  readonly bytes: number;
  readonly headerOffset: number;
}

const END = { signature: 0x06054b50, bytes: 22 };
const END_64 = { signature: 0x06064b50, bytes: 56 };
const END_64_LOCATOR = { signature: 0x07064b50, bytes: 20 };
const ENTRY = { signature: 0x02014b50, bytes: 46 };
const LONGEST_COMMENT = 0xffff;
const SEE_ZIP64_FIELD = 0xffffffff;
const DAMAGED = 'the list of files in the zip is damaged';

const getUint64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

async function locateDirectory(blob: Blob): Promise<{ count: number; bytes: number; offset: number }> {
  const tail = viewOf(
    await readBytes(blob, Math.max(0, blob.size - LONGEST_COMMENT - END.bytes - END_64_LOCATOR.bytes)),
  );
  let at = tail.byteLength - END.bytes;
  while (at >= 0 && tail.getUint32(at, true) !== END.signature) at--;
  if (at < 0) refuse('it is not a zip, or is cut off: the list of files at its end is missing');
  const locator = at - END_64_LOCATOR.bytes;
  if (locator < 0 || tail.getUint32(locator, true) !== END_64_LOCATOR.signature) {
    return {
      count: tail.getUint16(at + 10, true),
      bytes: tail.getUint32(at + 12, true),
      offset: tail.getUint32(at + 16, true),
    };
  }
  const end = viewOf(await readBytes(blob, getUint64(tail, locator + 8), END_64.bytes));
  if (end.byteLength < END_64.bytes || end.getUint32(0, true) !== END_64.signature) refuse(DAMAGED);
  return { count: getUint64(end, 32), bytes: getUint64(end, 40), offset: getUint64(end, 48) };
}

/** Replaces each size or offset that did not fit 32 bits by the next number of the ZIP64 extra field. */
function widen(values: number[], extra: DataView): number[] {
  let at = 0;
  while (at + 4 <= extra.byteLength && extra.getUint16(at, true) !== 1) at += 4 + extra.getUint16(at + 2, true);
  at += 4;
  return values.map((value) => {
    if (value !== SEE_ZIP64_FIELD) return value;
    if (at + 8 > extra.byteLength) refuse(DAMAGED);
    at += 8;
    return getUint64(extra, at - 8);
  });
}

/** The files, without the folders. */
export async function listZip(blob: Blob): Promise<ZipEntry[]> {
  const directory = await locateDirectory(blob);
  checkCount(directory.count, MAX_ZIP_ENTRIES, 'files');
  if (directory.offset + directory.bytes > blob.size) refuse(DAMAGED);
  const table = await readBytes(blob, directory.offset, directory.bytes);
  const view = viewOf(table);
  const entries: ZipEntry[] = [];
  for (let i = 0, at = 0; i < directory.count; i++) {
    if (at + ENTRY.bytes > table.length || view.getUint32(at, true) !== ENTRY.signature) refuse(DAMAGED);
    const nameEnd = at + ENTRY.bytes + view.getUint16(at + 28, true);
    const extraEnd = nameEnd + view.getUint16(at + 30, true);
    const name = decodeText(table.subarray(at + ENTRY.bytes, nameEnd));
    const narrow = [24, 20, 42].map((field) => view.getUint32(at + field, true));
    const [bytes, packedBytes, headerOffset] = widen(narrow, viewOf(table.subarray(nameEnd, extraEnd)));
    if (!/[/\\]$/.test(name)) {
      entries.push({
        path: joinPaths(name),
        encrypted: (view.getUint16(at + 8, true) & 1) !== 0,
        method: view.getUint16(at + 10, true),
        crc: view.getUint32(at + 16, true),
        packedBytes,
        bytes,
        headerOffset,
      });
    }
    at = extraEnd + view.getUint16(at + 32, true);
  }
  return entries;
}
