/** Gets the photos out of a drop: as they are, from a zip, or from videos. */
import { proxy } from 'comlink';
import { refuse } from '../../formats/format-error.ts';
import { checkCount } from '../../formats/limits.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { frameName, MAX_POSED_PHOTOS, photosAmong, videosAmong, type MaskedPhoto } from './sources.ts';
import type { PoseTeam } from './team.ts';
import { FEWEST_PHOTOS } from './unplaced.ts';
import { unzipped } from './zips.ts';

/** A video is read in this many parts at once. It does not follow the cores, so that every machine picks the same frames. */
const PARTS = 4;

export interface Gathered {
  readonly photos: readonly MaskedPhoto[];
  /** Whether the photos are frames, which exist nowhere else. */
  readonly areFrames: boolean;
  readonly warnings: readonly string[];
}

async function framesOf(
  videos: readonly SourceFile[],
  team: PoseTeam,
  onProgress: (share: number) => void,
): Promise<SourceFile[]> {
  const photos: SourceFile[] = [];
  for (const [i, video] of videos.entries()) {
    const shares = Array<number>(PARTS).fill(0);
    const reading = shares.map((_, part) => {
      const report = (share: number): void => {
        shares[part] = share;
        onProgress((i + shares.reduce((sum, each) => sum + each) / PARTS) / videos.length);
      };
      return team.run((tasks) => tasks.readFrames(video, { part, parts: PARTS }, proxy(report)));
    });
    // Two parts may pick the same frame where they meet.
    const frames = new Map((await Promise.all(reading)).flat().map(({ seconds, blob }) => [seconds, blob]));
    for (const [seconds, blob] of frames)
      photos.push({ path: frameName(seconds, videos.length > 1 ? i + 1 : undefined), blob });
    checkCount(photos.length, MAX_POSED_PHOTOS, 'frames that differ');
  }
  if (photos.length < FEWEST_PHOTOS) refuse('the camera hardly moved. Walk around the subject while filming');
  return photos;
}

/** Videos are used only where there are no photos, since a phone saves a short clip beside each of its photos. */
export async function gatherPhotos(
  files: readonly SourceFile[],
  team: PoseTeam,
  onProgress: (share: number) => void,
): Promise<Gathered> {
  const given = await unzipped(files);
  const [photos, videos] = [photosAmong(given), videosAmong(given)];
  if (photos.length < FEWEST_PHOTOS) {
    if (videos.length > 0) return { photos: await framesOf(videos, team, onProgress), areFrames: true, warnings: [] };
    const held = ['no photos', 'one photo', 'two photos'][photos.length];
    refuse(`it has ${held}. Give at least three as JPEG, PNG or WebP, or a video as MP4, MOV or WebM`);
  }
  checkCount(photos.length, MAX_POSED_PHOTOS, 'photos');
  return {
    photos,
    areFrames: false,
    warnings: videos.length > 0 ? ['It has photos, so its videos were not used'] : [],
  };
}
