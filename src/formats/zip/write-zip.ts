/** Writes zips, with ZIP64 where sizes ask for it. The same files always give the same bytes. */
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { CHUNK_BYTES, concatenate, type Bytes } from '../bytes/read.ts';
import { BlobSink } from './blob-sink.ts';
import { loadZipLibrary } from './library.ts';

export interface ZipInput extends SourceFile {
  /** With it, a file that is stored is not read: the zip only refers to its blob, so gigabytes take no memory. */
  readonly crc32?: number;
  /** The blob is deflated already. This is the size of its plain bytes, and `crc32` is their checksum. */
  readonly inflatedSize?: number;
}

export interface ZipOptions {
  /** Otherwise the files are stored as they are. */
  readonly deflate?: boolean;
}

/** Its name and its extra fields have at most 65,535 bytes each. */
const LONGEST_HEADER = 30 + 2 * 0xffff;
const [STORED, DEFLATED] = [0, 8];
const FIXED = { lastModDate: new Date(1980, 0, 1), extendedTimestamp: false, dataDescriptor: false };

function blanks(size: number): { size: number; readable: ReadableStream<Bytes> } {
  const blank = new Uint8Array(Math.min(size, CHUNK_BYTES));
  let left = size;
  const pull = (controller: ReadableStreamDefaultController<Bytes>): void => {
    if (left <= 0) return controller.close();
    controller.enqueue(blank.subarray(0, left));
    left -= blank.length;
  };
  return { size, readable: new ReadableStream({ pull }) };
}

export async function writeZip(files: readonly ZipInput[], { deflate }: ZipOptions = {}): Promise<Blob> {
  const { BlobReader, ZipWriter } = await loadZipLibrary();
  const sink = new BlobSink();
  let take = (piece: Bytes): void => sink.add(piece);
  const writer = new ZipWriter(new WritableStream<Bytes>({ write: (piece) => take(piece) }), FIXED);

  /** The library lays the entry out around blank bytes, and the blob then takes their place behind the header. */
  const refer = async ({ path, blob, crc32, inflatedSize }: ZipInput): Promise<void> => {
    const usual = take;
    let [start, written] = [new Uint8Array(0), 0];
    take = (piece) => {
      if (written < LONGEST_HEADER) start = concatenate(start, piece.subarray(0, LONGEST_HEADER));
      written += piece.length;
    };
    const compressionMethod = inflatedSize === undefined ? STORED : DEFLATED;
    const known = { passThrough: true, compressionMethod, uncompressedSize: inflatedSize ?? blob.size, crc32 };
    await writer.add(path, blanks(blob.size), known);
    sink.add(start.slice(0, written - blob.size));
    sink.add(blob);
    take = usual;
  };

  for (const file of files) {
    if (!deflate && file.crc32 !== undefined) await refer(file);
    else await writer.add(file.path, new BlobReader(file.blob), { level: deflate ? 6 : 0 });
  }
  await writer.close();
  return sink.finish('application/zip');
}
