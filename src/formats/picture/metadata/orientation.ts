import type { Bytes } from '../../bytes/read.ts';

/** A big-endian TIFF header and a directory of one entry, up to the low byte of that entry's value. */
const BEFORE_VALUE = [0x4d, 0x4d, 0, 42, 0, 0, 0, 8, 0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0];

/**
 * Browsers turn a picture by its Exif orientation, so that one tag must outlive the others. Takes Exif data from its TIFF
 * header on, and returns the same form with only the orientation, or undefined if the picture is upright.
 */
export async function onlyOrientation(exif: Bytes): Promise<Bytes | undefined> {
  const { default: reader } = await import('exifreader');
  let value: unknown;
  try {
    value = reader.load(exif.slice().buffer, { includeTags: { exif: ['Orientation'] } }).Orientation?.value;
  } catch {
    // A browser ignores damaged Exif data as well.
  }
  const isTurned = typeof value === 'number' && value >= 2 && value <= 8;
  return isTurned ? Uint8Array.of(...BEFORE_VALUE, value as number, 0, 0, 0, 0, 0, 0) : undefined;
}
