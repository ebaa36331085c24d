/** Zips without compression, ZIP64 where sizes ask for it (PKWARE's APPNOTE, section 4.3). */
import type { SourceFile } from '../source.ts';

export interface ZipInput extends SourceFile {
  readonly crc32: number;
}

type Field = readonly [bytes: 2 | 4 | 8, value: number];

const [MAX_16, MAX_32] = [0xffff, 0xffffffff];
const NAMES_ARE_UTF8 = 1 << 11;
/** 1 January 1980, so that the same files give the same zip. */
const EARLIEST_DATE = (1 << 5) | 1;
const [PLAIN_VERSION, ZIP64_VERSION] = [20, 45];

const u16 = (value: number): Field => [2, Math.min(value, MAX_16)];
const u32 = (value: number): Field => [4, Math.min(value, MAX_32)];
const u64 = (value: number): Field => [8, value];

function record(...fields: readonly Field[]): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(
    fields.flatMap(([bytes, value]) => Array.from({ length: bytes }, (_, i) => Math.floor(value / 256 ** i) % 256)),
  );
}

/** An entry's header before its bytes, and the one for the table of contents. */
function headersOf({ path, blob: { size }, crc32 }: ZipInput, offset: number): { local: Blob; central: Blob } {
  const name = new TextEncoder().encode(path);
  const wide = size >= MAX_32 || offset >= MAX_32;
  const narrow = (value: number): Field => u32(wide ? MAX_32 : value);
  const extra = (...values: number[]): Uint8Array<ArrayBuffer> =>
    wide ? record(u16(1), u16(8 * values.length), ...values.map(u64)) : record();
  const [localExtra, centralExtra] = [extra(size, size), extra(size, size, offset)];
  const version = u16(wide ? ZIP64_VERSION : PLAIN_VERSION);
  const [stored, time, date] = [u16(0), u16(0), u16(EARLIEST_DATE)];
  const common = [
    version,
    u16(NAMES_ARE_UTF8),
    stored,
    time,
    date,
    u32(crc32),
    narrow(size),
    narrow(size),
    u16(name.length),
  ];
  const [comment, disk, attributes] = [u16(0), u16(0), [u16(0), u32(0)]];
  const central = record(
    u32(0x02014b50),
    version,
    ...common,
    u16(centralExtra.length),
    comment,
    disk,
    ...attributes,
    narrow(offset),
  );
  return {
    local: new Blob([record(u32(0x04034b50), ...common, u16(localExtra.length)), name, localExtra]),
    central: new Blob([central, name, centralExtra]),
  };
}

function ending(count: number, bytes: number, offset: number): Uint8Array<ArrayBuffer>[] {
  const end = record(u32(0x06054b50), u16(0), u16(0), u16(count), u16(count), u32(bytes), u32(offset), u16(0));
  if (count < MAX_16 && offset < MAX_32) return [end];
  const versions = [u16(ZIP64_VERSION), u16(ZIP64_VERSION)];
  const wideEnd = record(
    u32(0x06064b50),
    u64(44),
    ...versions,
    u32(0),
    u32(0),
    ...[count, count, bytes, offset].map(u64),
  );
  return [wideEnd, record(u32(0x07064b50), u32(0), u64(offset + bytes), u32(1)), end];
}

/** The result only refers to the files' blobs, so a zip of gigabytes takes no memory. */
export function writeZip(files: readonly ZipInput[]): Blob {
  const [body, directory]: Blob[][] = [[], []];
  let offset = 0;
  for (const file of files) {
    const { local, central } = headersOf(file, offset);
    body.push(local, file.blob);
    directory.push(central);
    offset += local.size + file.blob.size;
  }
  const contents = new Blob(directory);
  return new Blob([...body, contents, ...ending(files.length, contents.size, offset)], { type: 'application/zip' });
}
