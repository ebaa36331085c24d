/** What a file may ask for. docs/reference/formats.md lists these. */
import { refuse } from './format-error.ts';

const MIB = 2 ** 20;

export const MAX_SPLATS = 100_000_000;
/** In one file. Each set has buffers and draws of its own. */
export const MAX_SPLAT_SETS = 4096;
/** Their positions then fit one array, which ends near 2 GB. The same goes for triangles. */
export const MAX_VERTICES = 150_000_000;
export const MAX_TRIANGLES = 150_000_000;
export const MAX_PLACEMENTS = 1_000_000;
/** For a concave one: ear clipping takes quadratic time on a tangled outline. */
export const MAX_POLYGON_CORNERS = 20_000;
/** For what has to be held in one piece: a GLB, a buffer, an image. */
export const MAX_WHOLE_BYTES = 2047 * MIB;
/** Of all a model's KTX2 textures, which take 4 GiB once decoded. A few bytes of one can stand for millions. */
export const MAX_KTX2_PIXELS = 2 ** 30;
/** Node decodes no more at once. */
export const MAX_UTF16_BYTES = 255 * MIB;
export const MAX_JSON_BYTES = 500 * MIB;
/** Of a STEP or an IGES file. Its decoder has 2 GB of memory, and needs several times the file's size. */
export const MAX_CAD_BYTES = 256 * MIB;
/** The decoder copies the triangles of each. */
export const MAX_CAD_PARTS = 200_000;
/** Of an FBX or USD file. Their parsers hold every number in a plain array, and every corner as a vertex of its own. */
export const MAX_SCENE_FILE_BYTES = 500 * MIB;
export const MAX_SCENE_NUMBERS = 200_000_000;
export const MAX_SCENE_CORNERS = 20_000_000;
/** Prims and their properties, once every reference is followed. */
export const MAX_USD_SPECS = 2_000_000;
export const MAX_USD_JOINT_KEYS = 10_000_000;
/** Each is a product of matrices, and two far angles stand for many. */
export const MAX_USD_TRANSFORM_KEYS = 1_000_000;
/** Of assemblies within assemblies, and of an FBX's records and a USD's prims. */
export const MAX_NESTING = 256;
export const MAX_LINE_BYTES = 64 * MIB;
export const MAX_ZIP_ENTRIES = 100_000;
/** A zip of SOG files is two deep. */
export const MAX_ZIP_DEPTH = 3;

/** What compressed data may grow to. Real models shrink by a factor of 2 to 30, and bombs by 1,000. */
export function maxInflatedBytes(compressedBytes: number): number {
  return Math.min(16_384 * MIB, Math.max(256 * MIB, 200 * compressedBytes));
}

export const formatCount = (count: number): string => count.toLocaleString('en-US');
export const formatBytes = (bytes: number): string =>
  bytes < 10 * MIB ? `${formatCount(bytes)} bytes` : `${formatCount(Math.round(bytes / MIB))} MiB`;

/** The start of a warning, which ends in their number. */
export const DROPPED_SPLATS = 'Splats with values that are not numbers were dropped';

export function checkCount(count: number, limit: number, things: string): void {
  if (count > limit) refuse(`it has ${formatCount(count)} ${things}, and the limit is ${formatCount(limit)}`);
}

export function checkFileSize({ size }: Blob, limit: number): void {
  if (size > limit) refuse(`it has ${formatBytes(size)}, and the limit for its format is ${formatBytes(limit)}`);
}

export function checkInflation(inflatedBytes: number, limit: number): void {
  if (inflatedBytes <= limit) return;
  refuse(`it would unpack to ${formatBytes(inflatedBytes)}; the limit for a file of its size is ${formatBytes(limit)}`);
}

/** Refuses a file that is shorter than its header says, before anything is allocated for it. */
export function checkHolds(fileBytes: number, promisedBytes: number): void {
  if (promisedBytes <= fileBytes) return;
  refuse(`it is cut off: its header promises ${formatBytes(promisedBytes)}, but it has ${formatBytes(fileBytes)}`);
}

/** An estimate, so no finer than it deserves. */
export function formatDuration(seconds: number): string {
  if (seconds <= 59) return `${Math.max(1, Math.ceil(seconds))} s`;
  return seconds < 2 * 3600 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
