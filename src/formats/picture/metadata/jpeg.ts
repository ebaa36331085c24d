import { byteString, type Bytes } from '../../bytes/read.ts';
import { onlyOrientation } from './orientation.ts';

const [END_OF_IMAGE, APP0, APP1, APP15, COMMENT] = [0xd9, 0xe0, 0xe1, 0xef, 0xfe];
/** The marker and the length. */
const SEGMENT_HEAD_BYTES = 4;
const EXIF_NAME = 'Exif\0\0';
/** The application segments that say how to read the colours. */
const NEEDED = /^(JFIF\0|ICC_PROFILE\0|Adobe)/;

/** Within coded pixels, 0xFF is followed by a zero or by a restart marker. It may also be repeated as filling. */
const beginsSegment = (code: number): boolean => code > 1 && code < 0xff && !(code >= 0xd0 && code <= 0xd8);

export async function jpegWithoutMetadata(bytes: Bytes): Promise<Bytes[]> {
  const pieces: Bytes[] = [];
  let keptFrom = 0;
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const code = bytes[at + 1];
    // Phones append a video, a depth map or a second picture after the end.
    if (code === END_OF_IMAGE) return [...pieces, bytes.subarray(keptFrom, at + 2)];
    if (!beginsSegment(code)) continue;
    const end = at + 2 + Math.max(2, 256 * bytes[at + 2] + bytes[at + 3] || 0);
    const content = bytes.subarray(at + SEGMENT_HEAD_BYTES, end);
    const name = byteString(content.subarray(0, 12));
    if (code === COMMENT || (code >= APP0 && code <= APP15 && !NEEDED.test(name))) {
      pieces.push(bytes.subarray(keptFrom, at));
      keptFrom = end;
      const exif = name.startsWith(EXIF_NAME) && (await onlyOrientation(content.subarray(EXIF_NAME.length)));
      if (exif) {
        const length = 2 + EXIF_NAME.length + exif.length;
        pieces.push(Uint8Array.of(0xff, APP1, 0, length, ...content.subarray(0, EXIF_NAME.length)), exif);
      }
    }
    at = end - 1;
  }
  return [...pieces, bytes.subarray(keptFrom)];
}
