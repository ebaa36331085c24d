/** Finds the masks that other tools keep beside photos. Black in a mask marks what is to be ignored. */
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { foldCase, joinPaths } from '../source.ts';
import { isPhoto } from './recognise.ts';
import { MASK_ENDING } from './side-pictures.ts';

type Named = Pick<SourceFile, 'path'>;

const FOLDERS = ['masks', 'mask'];

const wholeOf = (path: string): string => foldCase(joinPaths(path));
const stemOf = (path: string): string => wholeOf(path).replace(/\.[^./]*$/, '');

/**
 * By photo, for those that have one. The mask of `images/a.jpg` is `masks/a.jpg.png`, as COLMAP has it, or `masks/a.png`,
 * or lies in `images/masks`, or beside the photo as `a_mask.png` or `a.jpg.mask.png`.
 */
export function masksOf<File extends Named>(photos: readonly File[], files: readonly File[]): Map<File, File> {
  const [isTaken, byStem] = [new Set(photos.map(({ path }) => path)), new Map<string, File>()];
  for (const file of files) {
    if (isPhoto(file) && !isTaken.has(file.path)) byStem.set(stemOf(file.path).replace(MASK_ENDING, '\0'), file);
  }
  const masks = new Map<File, File>();
  for (const photo of byStem.size > 0 ? photos : []) {
    const places = [wholeOf(photo.path), stemOf(photo.path)].flatMap((path) => {
      const parts = path.split('/');
      const inFolders = parts.flatMap((_, up) => {
        const depth = parts.length - 1 - up;
        return FOLDERS.flatMap((folder) =>
          [0, 1].map((replaced) => parts.toSpliced(depth, replaced, folder).join('/')),
        );
      });
      const named = inFolders.filter((place) => place.endsWith(`/${parts.at(-1)}`));
      return [`${path}\0`, ...named.flatMap((place) => [place, `${place}\0`])];
    });
    const found = places.find((place) => byStem.has(place));
    if (found !== undefined) masks.set(photo, byStem.get(found)!);
  }
  return masks;
}
