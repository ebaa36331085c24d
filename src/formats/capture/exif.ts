/** What a photo's Exif data says of its lens, its exposure, its way up and its place. */
import reader from 'exifreader';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { GpsPlace, PhotoFacts } from '../../geometry/captures/photo-facts.ts';

/** A JPEG has its Exif data near its start. Other formats may have it anywhere. */
const JPEG_HEAD_BYTES = 1 << 18;
const FULL_FRAME_DIAGONAL_MM = Math.hypot(36, 24);
/** By `FocalPlaneResolutionUnit`. */
const MM_PER_UNIT: Readonly<Record<number, number>> = { 2: 25.4, 3: 10, 4: 1, 5: 0.001 };
/** By `Orientation`, from 1. */
// oxfmt-ignore
const UPS = [[0, -1], [0, -1], [0, 1], [0, 1], [-1, 0], [-1, 0], [1, 0], [1, 0]] as const;

function numberOf(tag: { value: unknown } | undefined): number {
  const value = tag?.value;
  return Array.isArray(value) ? value[0] / (value[1] ?? 1) : Number(value);
}

function focalPerDiagonal(exif: NonNullable<reader.ExpandedTags['exif']>): number | undefined {
  const pixelsPerMm = numberOf(exif.FocalPlaneXResolution) / MM_PER_UNIT[numberOf(exif.FocalPlaneResolutionUnit)];
  const diagonalMm = Math.hypot(numberOf(exif.PixelXDimension), numberOf(exif.PixelYDimension)) / pixelsPerMm;
  const stated = [
    numberOf(exif.FocalLengthIn35mmFilm) / FULL_FRAME_DIAGONAL_MM,
    numberOf(exif.FocalLength) / diagonalMm,
  ];
  return stated.find((focal) => focal > 0.15 && focal < 20);
}

function exposureOf(exif: NonNullable<reader.ExpandedTags['exif']>): number | undefined {
  const [iso, fNumber] = [exif.ISOSpeedRatings, exif.FNumber].map((tag) => numberOf(tag) || 1);
  const exposure = (numberOf(exif.ExposureTime) * iso) / fNumber ** 2;
  return exposure > 0 && exposure < Infinity ? exposure : undefined;
}

/** A camera without a fix writes zeros. */
function placeOf({ Latitude = 0, Longitude = 0, Altitude }: reader.ExpandedTags['gps'] = {}): GpsPlace | undefined {
  if (!(Math.abs(Latitude) <= 90 && Math.abs(Longitude) <= 180) || (Latitude === 0 && Longitude === 0))
    return undefined;
  return { latitude: Latitude, longitude: Longitude, altitude: Number.isFinite(Altitude) ? Altitude : undefined };
}

/** Empty for a photo without Exif data, or with damaged data. */
export async function readFacts({ blob }: Pick<SourceFile, 'blob'>): Promise<PhotoFacts> {
  try {
    const head = await blob.slice(0, JPEG_HEAD_BYTES).arrayBuffer();
    const isJpeg = new DataView(head).getUint16(0) === 0xffd8;
    const bytes = isJpeg ? head : await blob.arrayBuffer();
    const { exif, gps } = reader.load(bytes, { expanded: true, includeTags: { exif: true, gps: true } });
    if (!exif) return {};
    const naming = [exif.Make, exif.Model, exif.FocalLength, exif.FocalLengthIn35mmFilm];
    return {
      camera: naming
        .map((tag) => tag?.description ?? '')
        .join(' ')
        .trim(),
      focalPerDiagonal: focalPerDiagonal(exif),
      // Only a JPEG is decoded as it is stored. The browser turns the others upright.
      up: isJpeg ? UPS[numberOf(exif.Orientation) - 1] : undefined,
      gps: placeOf(gps),
      exposure: exposureOf(exif),
    };
  } catch {
    return {};
  }
}
