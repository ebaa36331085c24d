import { byteString, type Bytes } from '../bytes/read.ts';
import { avifWithoutMetadata } from './metadata/avif.ts';
import { gifWithoutMetadata } from './metadata/gif.ts';
import { jpegWithoutMetadata } from './metadata/jpeg.ts';
import { ktx2WithoutMetadata } from './metadata/ktx2.ts';
import { pngWithoutMetadata } from './metadata/png.ts';
import { webpWithoutMetadata } from './metadata/webp.ts';

/** Each gives the pieces of the file that stay, in order. */
const STRIPPERS: [RegExp, (bytes: Bytes) => Promise<Bytes[]> | Bytes[]][] = [
  [/^\xff\xd8\xff/, jpegWithoutMetadata],
  [/^\x89PNG/, pngWithoutMetadata],
  [/^RIFF.{4}WEBP/s, webpWithoutMetadata],
  [/^.{4}ftypavi[fs]/s, avifWithoutMetadata],
  [/^GIF8/, gifWithoutMetadata],
  [/^\xabKTX 20/, ktx2WithoutMetadata],
];

/**
 * The same picture without its Exif and XMP data, comments, thumbnails and anything appended to it, since those say where
 * and by whom it was taken. The pixels are not encoded again, and the colour profile and the orientation stay.
 * Returns `bytes` itself if there is nothing to remove.
 */
export async function withoutMetadata(bytes: Bytes): Promise<Bytes> {
  const start = byteString(bytes.subarray(0, 12));
  const pieces = await STRIPPERS.find(([signature]) => signature.test(start))?.[1](bytes);
  if (!pieces) return bytes;
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (length === bytes.length && pieces.every(({ buffer }) => buffer === bytes.buffer)) return bytes;
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
