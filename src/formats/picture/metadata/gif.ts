import { byteString, type Bytes } from '../../bytes/read.ts';

const [EXTENSION, IMAGE, TRAILER] = [0x21, 0x2c, 0x3b];
const [HEAD_BYTES, IMAGE_HEAD_BYTES] = [13, 10];
/** From an extension's label on: transparency and timing, looping, and the colour profile. */
const NEEDED = /^(\xf9|\xff.(NETSCAPE|ICCRGBG1))/s;

const paletteBytes = (flags: number): number => (flags & 0x80 ? 6 << (flags & 7) : 0);

export function gifWithoutMetadata(bytes: Bytes): Bytes[] {
  let at = HEAD_BYTES + paletteBytes(bytes[10]);
  const pieces = [bytes.subarray(0, at)];
  while (bytes[at] === EXTENSION || bytes[at] === IMAGE) {
    const [start, isImage] = [at, bytes[at] === IMAGE];
    at += isImage ? IMAGE_HEAD_BYTES + paletteBytes(bytes[at + 9]) + 1 : 2;
    // Data comes in runs that begin with their length, up to an empty one.
    while (bytes[at] > 0) at += 1 + bytes[at];
    at++;
    if (isImage || NEEDED.test(byteString(bytes.subarray(start + 1, start + 11))))
      pieces.push(bytes.subarray(start, at));
  }
  return bytes[at] === TRAILER ? [...pieces, bytes.subarray(at, at + 1)] : pieces;
}
