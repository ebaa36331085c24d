import { byteString, viewOf, type Bytes } from '../bytes/read.ts';

/** From the header alone, so that a picture can be refused before it is given memory. */
export function webpSize(bytes: Bytes): { width: number; height: number } | undefined {
  if (bytes.length < 30) return undefined;
  const view = viewOf(bytes);
  const bits = (at: number, shift: number, count: number): number =>
    (view.getUint32(at, true) >>> shift) & (2 ** count - 1);
  switch (byteString(bytes.subarray(8, 16))) {
    case 'WEBPVP8L':
      return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 };
    case 'WEBPVP8X':
      return { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 };
    case 'WEBPVP8 ':
      return { width: bits(26, 0, 14), height: bits(26, 16, 14) };
    default:
      return undefined;
  }
}
