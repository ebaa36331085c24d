import type { Photo } from '../../geometry/capture.ts';
import { baseName, foldCase, joinPaths, type SourceFile } from '../source.ts';
import type { PosedPhoto } from './posed.ts';
import { isPhoto } from './recognise.ts';

/** Other tools keep pictures of the same names there. */
const NOT_PHOTOS = /(^|\/)(masks?|depths?|normals?|stereo|thumbnails?)(_\w+)?\//i;

/** NeRF's files leave the extension out, and photos are often converted after they were posed. */
const stemOf = (path: string): string =>
  foldCase(joinPaths(path)).replace(/\.(jpe?g|png|webp|avif|bmp|tiff?|heic|exr)$/, '');

/** How many folders and names the two paths share, counted from their ends. */
function sharedEnd(a: string, b: string): number {
  const [first, second] = [a.split('/').reverse(), b.split('/').reverse()];
  const index = first.findIndex((part, i) => part !== second[i]);
  return index < 0 ? first.length : index;
}

/**
 * The file of each photo that has one. Of several with its name, the one whose path agrees furthest is taken; then the
 * one in `images`, which COLMAP's undistorter writes beside the originals; then the largest.
 */
export function findPhotos(posed: readonly PosedPhoto[], files: readonly SourceFile[]): Photo[] {
  const byName = new Map<string, SourceFile[]>();
  for (const file of files.filter(isPhoto)) {
    const name = baseName(stemOf(file.path));
    byName.set(name, [...(byName.get(name) ?? []), file]);
  }
  return posed.flatMap((photo) => {
    const wanted = stemOf(photo.name);
    const merit = ({ path }: SourceFile): number =>
      2 * sharedEnd(wanted, stemOf(path)) + Number(/(^|\/)images\//i.test(path)) - 100 * Number(NOT_PHOTOS.test(path));
    const [best] = (byName.get(baseName(wanted)) ?? []).toSorted(
      (a, b) => merit(b) - merit(a) || b.blob.size - a.blob.size,
    );
    return best && merit(best) > 0 ? { ...photo, blob: best.blob } : [];
  });
}
