import type { Bytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { stepOf, type ReadContext } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { BlobSink } from './blob-sink.ts';
import { isFailedRead, type ZipEntry } from './directory.ts';
import { loadZipLibrary } from './library.ts';

const [STORED, DEFLATED] = [0, 8];

async function refuseEntry(name: string, error: unknown): Promise<never> {
  if (isFailedRead(error)) throw error;
  const library = await loadZipLibrary();
  const faults: Record<string, string> = {
    [library.ERR_LOCAL_FILE_HEADER_NOT_FOUND]: `${name} is not where the zip says`,
    [library.ERR_ENTRY_DATA_OUT_OF_BOUNDS]: `${name} is cut off`,
    [library.ERR_INVALID_UNCOMPRESSED_SIZE]: `${name} unpacks to more than the zip says`,
  };
  // An error with a cause comes from the decompressor, which has found the checksum wrong or the data too short.
  const fault = error instanceof Error && !error.cause ? faults[error.message] : undefined;
  refuse(fault ?? 'its compressed data is damaged or cut off');
}

async function inflate({ path, bytes, source }: ZipEntry, context: ReadContext): Promise<Blob> {
  const sink = new BlobSink();
  const write = (piece: Bytes): void => {
    sink.add(piece);
    context.progress(sink.size / (bytes + 1));
  };
  await source.getData(new WritableStream({ write }), { checkCrc32: true }).catch((error: unknown) => {
    // This throws again if it was a cancellation that stopped the stream.
    context.progress(sink.size / (bytes + 1));
    return refuseEntry(quote(path), error);
  });
  return sink.finish();
}

async function extract(zip: Blob, entry: ZipEntry, context: ReadContext): Promise<Blob> {
  const [name, { source }] = [quote(entry.path), entry];
  if (source.encrypted) refuse(`${name} is protected by a password; unpack the zip and open its files`);
  if (source.compressionMethod === DEFLATED) return inflate(entry, context);
  if (source.compressionMethod !== STORED)
    refuse(`${name} is packed by a method other than deflate; unpack the zip and open its files`);
  if (entry.packedBytes !== entry.bytes) refuse(`${name} is not as long as the zip says`);
  // Only its header is read, which tells where its bytes start. It stays a slice of the zip, however large it is.
  await source
    .getData(new WritableStream(), { checkOverlappingEntryOnly: true })
    .catch((error: unknown) => refuseEntry(name, error));
  const start = source.localDirectory!.dataOffset!;
  return zip.slice(start, start + entry.bytes);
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
