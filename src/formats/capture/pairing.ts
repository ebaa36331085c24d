/**
 * A workspace often holds several sets of poses and several folders of photos with the same names: the originals, and
 * undistorted or reduced copies. Poses are right only for the photos that they were made for.
 */
import type { Photo } from '../../geometry/captures/capture.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { baseName, foldCase, folderOf } from '../source.ts';
import { PhotoIndex, type PhotoFolder } from './photo-folders.ts';
import type { PosedPhoto } from './posed.ts';
import { TRANSFORMS_NAME } from './recognise.ts';
import { foldersOf, sharedDepth } from './side-pictures.ts';

export interface PoseSet {
  /** The file that lists the poses. */
  readonly source: SourceFile;
  readonly posed: readonly PosedPhoto[];
}

interface Pair<Poses> {
  readonly poses: Poses;
  readonly photos: readonly Photo[];
  readonly distance: number;
}

/** The folder in which a set of poses expects its photos' folder: the one around `sparse/0`, say. */
function workspaceOf({ path }: SourceFile): string[] {
  const folder = foldCase(folderOf(path));
  return foldersOf(folder.replace(/(^|\/)(sparse|models?|colmap_|text|txt)[^/]*(\/[^/]+)?$/, ''));
}

/** How far a folder of photos is from where the poses expect it. It is 0 for a folder in their workspace. */
function distanceBetween({ source }: PoseSet, folder: string): number {
  const [workspace, folders] = [workspaceOf(source), foldersOf(folder)];
  const shared = sharedDepth(folders, workspace);
  const [up, down] = [workspace.slice(shared), folders.slice(shared)];
  // 3D Gaussian Splatting poses `input` in `distorted`, and undistorts both into `images` and `sparse`.
  if (up.join() === 'distorted' && down.join() === 'input') return 0;
  const own = foldersOf(foldCase(folderOf(source.path))).slice(shared);
  const isOfOtherKind = down.at(-1) === 'input' || /undist/.test(own.join()) !== /undist/.test(down.join());
  return up.length + Math.max(0, down.length - 1) + (isOfOtherKind ? 0.5 : 0);
}

const bytesOf = ({ photos }: PhotoFolder): number => photos.reduce((sum, { blob }) => sum + blob.size, 0);

/** Adds the photos of the folders beside it that share none with it, such as `day1` and `day2`. */
function withSiblings(chosen: PhotoFolder, folders: readonly PhotoFolder[]): Photo[] {
  const photos = new Map(chosen.photos.map((photo) => [photo.name, photo]));
  for (const folder of folders) {
    if (folderOf(folder.path) !== folderOf(chosen.path) || folder.photos.some(({ name }) => photos.has(name))) continue;
    for (const photo of folder.photos) photos.set(photo.name, photo);
  }
  return [...photos.values()];
}

/** The nearest folder, then the fullest, then `images`, then the one with the largest photos. */
function pair<Poses extends PoseSet>(poses: Poses, folders: readonly PhotoFolder[]): Pair<Poses> {
  const most = Math.max(...folders.map(({ photos }) => photos.length));
  const isImages = ({ path }: PhotoFolder): number => Number(baseName(path) === 'images');
  const [best] = folders
    // A stray namesake or two make no folder of photos.
    .filter(({ photos }) => 2 * photos.length >= most)
    .sort(
      (a, b) =>
        distanceBetween(poses, a.path) - distanceBetween(poses, b.path) ||
        b.photos.length - a.photos.length ||
        isImages(b) - isImages(a) ||
        foldersOf(a.path).length - foldersOf(b.path).length ||
        bytesOf(b) - bytesOf(a),
    );
  if (!best) return { poses, photos: [], distance: 0 };
  return { poses, photos: withSiblings(best, folders), distance: distanceBetween(poses, best.path) };
}

/** The set that poses the most of its own photos. Of equals, COLMAP's, then the nearest to its photos, then the shallowest. */
export function bestPair<Poses extends PoseSet>(sets: readonly Poses[], files: readonly SourceFile[]): Pair<Poses> {
  const index = new PhotoIndex(files);
  const found = sets.map((poses) => ({
    poses,
    folders: index.foldersFor(poses.posed, poses.source.path),
    distorts: poses.posed.some(({ lens }) => lens.distortion),
  }));
  const pairs = found.map(({ poses, folders, distorts }) => {
    // Of two sets for one folder, where only one has distortion, the nearer tells which kind the photos are.
    const isAnothers = ({ path }: PhotoFolder): boolean =>
      found.some(
        (other) =>
          other.distorts !== distorts &&
          other.folders.some((folder) => folder.path === path) &&
          distanceBetween(other.poses, path) < distanceBetween(poses, path),
      );
    return pair(
      poses,
      folders.filter((folder) => !isAnothers(folder)),
    );
  });
  const isNerf = ({ poses }: Pair<Poses>): number => Number(TRANSFORMS_NAME.test(baseName(poses.source.path)));
  return pairs.sort(
    (a, b) =>
      b.photos.length - a.photos.length ||
      isNerf(a) - isNerf(b) ||
      a.distance - b.distance ||
      workspaceOf(a.poses.source).length - workspaceOf(b.poses.source).length ||
      b.poses.source.blob.size - a.poses.source.blob.size ||
      a.poses.source.path.localeCompare(b.poses.source.path, 'en'),
  )[0];
}
