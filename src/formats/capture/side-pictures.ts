/** Other tools keep masks, depth maps and the like under the photos' own names. */
import { folderOf } from '../source.ts';

const SIDE_FOLDER = /^(masks?|depths?|normals?|stereo|thumbnails?)(_\w+)?$/i;

/** Of the name of a mask that lies beside its photo, without the extension. */
export const MASK_ENDING = /[._]mask$/i;

export const foldersOf = (folder: string): string[] => folder.split('/').filter(Boolean);

/** Give it only the folders inside a capture: the capture's own folder, and those around it, may have any name. */
export const holdsSidePictures = (folders: readonly string[]): boolean =>
  folders.some((name) => SIDE_FOLDER.test(name));

/** How many folders the two lists share from their starts. */
export function sharedDepth(first: readonly string[], second: readonly string[]): number {
  const index = first.findIndex((name, depth) => name !== second[depth]);
  return index < 0 ? first.length : index;
}

/** For pictures without poses. The folders that hold all of them are the capture's own. */
export function withoutSidePictures<Picture extends { readonly path: string }>(
  pictures: readonly Picture[],
): Picture[] {
  const folders = pictures.map(({ path }) => foldersOf(folderOf(path)));
  const shared = folders.reduce((depth, each) => Math.min(depth, sharedDepth(folders[0], each)), Infinity);
  const inPlace = pictures.filter((_, index) => !holdsSidePictures(folders[index].slice(shared)));
  const photos = inPlace.filter(({ path }) => !MASK_ENDING.test(path.replace(/\.\w+$/, '')));
  return photos.length > 0 ? photos : inPlace;
}
