import { stat } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { masksOf } from '../formats/capture/masks.ts';
import { isZip, isVideo, usablePhotos } from '../ops/poses/sources.ts';
import { filesUnder } from './disk-files.ts';
import { diskFiles, type DiskFile } from './inputs.ts';

/** The photos, their masks and the videos under a folder, or else the one video or zip that `name` is. */
export async function photoFiles(name: string): Promise<DiskFile[]> {
  const path = resolve(name);
  if (!(await stat(path)).isDirectory()) {
    const file = { path: basename(path) };
    if (!isVideo(file) && !isZip(file))
      throw new Error('give a folder of photos, a zip of them, or a video as MP4, MOV or WebM');
    return diskFiles(dirname(path), [path]);
  }
  const all = (await filesUnder(path)).map((disk) => ({ disk, path: disk.slice(path.length).replaceAll(sep, '/') }));
  const photos = usablePhotos(all);
  const wanted = [...photos, ...new Set(masksOf(photos, all).values()), ...all.filter(isVideo)].map(({ disk }) => disk);
  if (wanted.length === 0) throw new Error('it has no photos and no video');
  return diskFiles(path, wanted);
}
