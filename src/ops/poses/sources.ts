/** Which of the given files poses are found from. */
import { masksOf } from '../../formats/capture/masks.ts';
import { isPhoto } from '../../formats/capture/recognise.ts';
import { withoutSidePictures } from '../../formats/capture/side-pictures.ts';
import { extensionOf, folderOf } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { isClutter } from '../group-files.ts';

export const MAX_POSED_PHOTOS = 3000;

export interface MaskedPhoto extends SourceFile {
  readonly mask?: Blob;
}

type Named = Pick<SourceFile, 'path'>;

const BY_NAME = new Intl.Collator('en', { numeric: true });
/** Trainers keep smaller copies of `images` in these. */
const REDUCED_COPIES = /(^|\/)images_\d+\//i;

export const isVideo = ({ path }: Named): boolean => /^(mp4|m4v|mov|webm|mkv)$/.test(extensionOf(path));

/** Photos that few browsers decode. */
export const isRarePhoto = ({ path }: Named): boolean =>
  /^(hei[cf]|tiff?|dng|cr[23]|nef|arw|raf|orf|rw2)$/.test(extensionOf(path));

export const isAnyPhoto = (file: Named): boolean => isPhoto(file) || isRarePhoto(file);

export const isZip = ({ path }: Named): boolean => extensionOf(path) === 'zip';

/** A video's frame is named by its time in milliseconds. `video` counts from 1, and is given only where there are several. */
export const frameName = (seconds: number, video?: number): string =>
  `${video ? `video-${video}-` : ''}frame-${String(Math.round(1000 * seconds)).padStart(7, '0')}.jpg`;

const isWrittenFrame = ({ path }: Named): boolean => /(^|\/)images\/(video-\d+-)?frame-\d{7}\.jpg$/.test(path);

const stemOf = ({ path }: Named): string => path.replace(/\.[^.]*$/, '');

/** Without masks, reduced copies and the like. */
export function usablePhotos<File extends Named>(files: readonly File[]): File[] {
  const stems = new Set(files.filter(isPhoto).map(stemOf));
  // A camera that saves raw files usually saves a JPEG of each too.
  const pictures = files.filter((file) => isPhoto(file) || (isRarePhoto(file) && !stems.has(stemOf(file))));
  // Frames that were taken from a video before must not stand in for it, since it may have changed.
  const hasVideo = files.some(isVideo);
  const all = withoutSidePictures(
    pictures.filter((file) => !isClutter(file.path) && !(hasVideo && isWrittenFrame(file))),
  );
  const hasOriginals = all.some(({ path }) => /(^|\/)images\//i.test(path));
  return all.filter(({ path }) => !(hasOriginals && REDUCED_COPIES.test(path)));
}

/** In order of name, which is taken for the order in time. Their paths start in the deepest folder that holds them all. */
export function photosAmong(files: readonly SourceFile[]): MaskedPhoto[] {
  const photos = usablePhotos(files);
  const masks = masksOf(photos, files);
  let folder = folderOf(photos[0]?.path ?? '');
  while (folder && !photos.every(({ path }) => path.startsWith(`${folder}/`))) folder = folderOf(folder);
  return photos
    .map((photo) => ({
      path: photo.path.slice(folder ? folder.length + 1 : 0),
      blob: photo.blob,
      mask: masks.get(photo)?.blob,
    }))
    .sort((a, b) => BY_NAME.compare(a.path, b.path));
}

export const videosAmong = (files: readonly SourceFile[]): SourceFile[] =>
  files.filter((file) => isVideo(file) && !isClutter(file.path)).sort((a, b) => BY_NAME.compare(a.path, b.path));
