/** Gets the photos out of a drop: as they are, from a zip, or from videos. */
import { naming, refuse } from '../../formats/format-error.ts';
import { checkCount } from '../../formats/limits.ts';
import { baseName, type SourceFile } from '../../formats/source.ts';
import { frameName, MAX_POSED_PHOTOS, photosAmong, videosAmong } from './sources.ts';
import { FEWEST_PHOTOS } from './unplaced.ts';
import { unzipped } from './zips.ts';

export interface Gathered {
  readonly photos: readonly SourceFile[];
  /** Whether the photos are frames, which exist nowhere else. */
  readonly areFrames: boolean;
  readonly warnings: readonly string[];
}

async function framesOf(videos: readonly SourceFile[], onProgress: (share: number) => void): Promise<SourceFile[]> {
  const [{ readFrames }, photos] = [await import('./video-frames.ts'), [] as SourceFile[]];
  for (const [i, { path, blob }] of videos.entries()) {
    const report = (share: number): void => onProgress((i + share) / videos.length);
    const frames = await naming(baseName(path), () => readFrames(blob, MAX_POSED_PHOTOS, report));
    const video = videos.length > 1 ? i + 1 : undefined;
    photos.push(...frames.map(({ index, blob }) => ({ path: frameName(index, video), blob })));
  }
  return photos;
}

/** Videos are used only where there are no photos, since a phone saves a short clip beside each of its photos. */
export async function gatherPhotos(
  files: readonly SourceFile[],
  onProgress: (share: number) => void,
): Promise<Gathered> {
  const given = await unzipped(files);
  const [stills, videos] = [photosAmong(given), videosAmong(given)];
  const areFrames = stills.length < FEWEST_PHOTOS && videos.length > 0;
  const photos = areFrames ? await framesOf(videos, onProgress) : stills;
  if (photos.length < FEWEST_PHOTOS) {
    if (areFrames) refuse('the camera hardly moved. Walk around the subject while filming');
    const held = ['no photos', 'one photo', 'two photos'][photos.length];
    refuse(`it has ${held}. Give at least three as JPEG, PNG or WebP, or a video as MP4, MOV or WebM`);
  }
  checkCount(photos.length, MAX_POSED_PHOTOS, 'photos');
  const unused = areFrames || videos.length === 0 ? [] : ['It has photos, so its videos were not used'];
  return { photos, areFrames, warnings: unused };
}
