import type { SourceFile } from '../../geometry/work/source-file.ts';
import { gunzip } from '../bytes/gunzip.ts';
import { messageOf, quote, refuse } from '../format-error.ts';
import { checkInflation, maxInflatedBytes } from '../limits.ts';
import { SILENT, stepOf, type ReadContext } from '../reader.ts';
import { BlobSink } from './blob-sink.ts';
import { isFailedRead, type ZipEntry } from './directory.ts';
import { loadZipLibrary } from './library.ts';

const [STORED, DEFLATED] = [0, 8];
const GZIP_HEADER = new Uint8Array([0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0xff]);

/** The entry's bytes as they lie in the zip. Only its header is read, however large it is. */
async function packedSlice(zip: Blob, { path, packedBytes, source }: ZipEntry): Promise<Blob> {
  await source.getData(new WritableStream(), { checkOverlappingEntryOnly: true }).catch(async (error: unknown) => {
    if (isFailedRead(error)) throw error;
    const isCutOff = messageOf(error) === (await loadZipLibrary()).ERR_ENTRY_DATA_OUT_OF_BOUNDS;
    refuse(`${quote(path)} ${isCutOff ? 'is cut off' : 'is not where the zip says'}`);
  });
  const start = source.localDirectory!.dataOffset!;
  return zip.slice(start, start + packedBytes);
}

/** The library's own chain of streams takes three times as long over a zip of many small files. */
async function inflate(packed: Blob, { path, bytes, source }: ZipEntry, context: ReadContext): Promise<Blob> {
  // Framed as gzip, the data has its checksum and length checked by the platform's decompressor.
  const framed = new Blob([GZIP_HEADER, packed, new Uint32Array([source.crc32!, bytes % 2 ** 32])]);
  const sink = new BlobSink();
  for await (const piece of gunzip(framed)) {
    sink.add(piece);
    if (sink.size > bytes) refuse(`${quote(path)} unpacks to more than the zip says`);
    context.progress(sink.size / (bytes + 1));
  }
  return sink.finish();
}

async function extract(zip: Blob, entry: ZipEntry, context: ReadContext): Promise<Blob> {
  const [name, { encrypted, compressionMethod }] = [quote(entry.path), entry.source];
  if (encrypted) refuse(`${name} is protected by a password; unpack the zip and open its files`);
  if (compressionMethod !== STORED && compressionMethod !== DEFLATED)
    refuse(`${name} is packed by a method other than deflate; unpack the zip and open its files`);
  const packed = await packedSlice(zip, entry);
  if (compressionMethod === DEFLATED) return inflate(packed, entry, context);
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

/** As `unzip`, without progress. It refuses entries that would grow past the limit for a zip of this size. */
export function unzipAll(zip: Blob, entries: readonly ZipEntry[]): Promise<SourceFile[]> {
  const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
  checkInflation(bytes, maxInflatedBytes(zip.size));
  return unzip(zip, entries, SILENT);
}
