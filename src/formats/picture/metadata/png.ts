import { byteString, readBytes, viewOf, type Bytes } from '../../bytes/read.ts';
import { chunk, PNG_SIGNATURE } from '../../png/write.ts';
import { onlyOrientation } from './orientation.ts';

/** The chunks that decide how the picture looks. */
const NEEDED = /^(IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|iCCP|sBIT|cICP|pHYs|bKGD|acTL|fcTL|fdAT)$/;
/** The length, the type and the checksum. */
const FRAME_BYTES = 12;

export async function pngWithoutMetadata(bytes: Bytes): Promise<Bytes[]> {
  const [pieces, view] = [[bytes.subarray(0, PNG_SIGNATURE.length)], viewOf(bytes)];
  for (let at = PNG_SIGNATURE.length, type = ''; at + FRAME_BYTES <= bytes.length && type !== 'IEND';) {
    const end = at + FRAME_BYTES + view.getUint32(at);
    type = byteString(bytes.subarray(at + 4, at + 8));
    if (NEEDED.test(type)) pieces.push(bytes.subarray(at, end));
    const exif = type === 'eXIf' && (await onlyOrientation(bytes.subarray(at + 8, end - 4)));
    if (exif) pieces.push(await readBytes(await chunk(type, [exif])));
    at = end;
  }
  return pieces;
}
