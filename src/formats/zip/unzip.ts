import { gunzip } from '../bytes/gunzip.ts';
import { CHUNK_BYTES, readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { stepOf, type ReadContext } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import type { ZipEntry } from './directory.ts';

const LOCAL_HEADER = { signature: 0x04034b50, bytes: 30 };
const STORED = 0;
const DEFLATED = 8;
const GZIP_HEADER = new Uint8Array([0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff]);

async function inflate(packed: Blob, entry: ZipEntry, context: ReadContext): Promise<Blob> {
  // Framed as gzip, the data has its checksum and length checked by the platform's decompressor.
  const framed = new Blob([GZIP_HEADER, packed, new Uint32Array([entry.crc, entry.bytes % 2 ** 32])]);
  // Handed to blobs piece by piece, which a browser may keep on disk.
  const parts: Blob[] = [];
  let pending: Bytes[] = [];
  let [inflated, flushed] = [0, 0];
  for await (const piece of gunzip(framed)) {
    inflated += piece.length;
    if (inflated > entry.bytes) refuse(`${quote(entry.path)} unpacks to more than the zip says`);
    pending.push(piece);
    if (inflated - flushed < CHUNK_BYTES) continue;
    context.progress(inflated / entry.bytes);
    parts.push(new Blob(pending));
    [pending, flushed] = [[], inflated];
  }
  return new Blob([...parts, ...pending]);
}

async function extract(zip: Blob, entry: ZipEntry, context: ReadContext): Promise<Blob> {
  const name = quote(entry.path);
  if (entry.encrypted) refuse(`${name} is protected by a password; unpack the zip and open its files`);
  if (entry.method !== STORED && entry.method !== DEFLATED) {
    refuse(`${name} is packed by a method other than deflate; unpack the zip and open its files`);
  }
  const header = viewOf(await readBytes(zip, entry.headerOffset, LOCAL_HEADER.bytes));
  if (header.byteLength < LOCAL_HEADER.bytes || header.getUint32(0, true) !== LOCAL_HEADER.signature) {
    refuse(`${name} is not where the zip says`);
  }
  const start = entry.headerOffset + LOCAL_HEADER.bytes + header.getUint16(26, true) + header.getUint16(28, true);
  if (start + entry.packedBytes > zip.size) refuse(`${name} is cut off`);
  const packed = zip.slice(start, start + entry.packedBytes);
  if (entry.method === DEFLATED) return inflate(packed, entry, context);
  if (entry.packedBytes !== entry.bytes) refuse(`${name} is not as long as the zip says`);
  return packed;
}

/** No file grows past the size that its entry declares, so the caller can refuse a bomb from the entries alone. */
export async function unzip(zip: Blob, entries: readonly ZipEntry[], context: ReadContext): Promise<SourceFile[]> {
  const total = entries.reduce((sum, entry) => sum + entry.bytes, 1);
  const files: SourceFile[] = [];
  let done = 0;
  for (const entry of entries) {
    context.progress(done / total);
    const step = stepOf(context, done / total, (done + entry.bytes) / total);
    files.push({ path: entry.path, blob: await extract(zip, entry, step) });
    done += entry.bytes;
  }
  return files;
}
