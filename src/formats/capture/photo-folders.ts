/** Finds the folders that hold the photos which a set of poses names. */
import type { Photo } from '../../geometry/captures/capture.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { baseName, foldCase, folderOf, joinPaths } from '../source.ts';
import type { PosedPhoto } from './posed.ts';
import { isPhoto } from './recognise.ts';
import { foldersOf, holdsSidePictures, sharedDepth } from './side-pictures.ts';

export interface PhotoFolder {
  /** In lower case. The poses' names start from here. */
  readonly path: string;
  readonly photos: readonly Photo[];
}

/** Names that say only that a folder holds photos, unlike "left" or "test". */
const PLAIN_FOLDER = /^(images?|input|photos|frames|rgb|colou?r)(_\w+)?$/;

/** NeRF's files leave the extension out, and photos are often converted after they were posed. */
const stemOf = (path: string): string =>
  foldCase(joinPaths(path)).replace(/\.(jpe?g|png|webp|avif|bmp|tiff?|heic|exr)$/, '');

function addTo<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (lists.has(key)) lists.get(key)!.push(value);
  else lists.set(key, [value]);
}

/** Whether a photo that the poses put in the folders `cut` may lie in `inside` instead, as after a move or a reduction. */
function mayStandFor(cut: readonly string[], inside: readonly string[]): boolean {
  const [was, is] = [cut.at(-1), inside.at(-1)];
  if (was === undefined || is === undefined || is.startsWith(was)) return true;
  // A name that is this long, or that climbs, is a path on the machine that found the poses.
  return cut.length > 2 || cut[0] === '..' || PLAIN_FOLDER.test(was) || PLAIN_FOLDER.test(is);
}

/** Gives each name its own file. Only a file that no name spells out stands for one with another extension or case. */
function assign(found: readonly (readonly [PosedPhoto, SourceFile])[]): Photo[] {
  const [fileOf, taken] = [new Map<PosedPhoto, SourceFile>(), new Set<SourceFile>()];
  const exact = found.filter(([{ name }, { path }]) => baseName(joinPaths(name)) === baseName(path));
  for (const [photo, file] of exact) {
    if (!fileOf.has(photo)) fileOf.set(photo, file);
    taken.add(file);
  }
  for (const [photo, file] of found.toSorted(([, a], [, b]) => b.blob.size - a.blob.size))
    if (!fileOf.has(photo) && !taken.has(file)) fileOf.set(photo, file);
  return [...fileOf].map(([photo, { blob }]) => ({ ...photo, blob }));
}

export class PhotoIndex {
  /** Each picture under every ending of its path, with the folder that the ending starts from. */
  readonly #byEnding = new Map<string, { folder: string; file: SourceFile }[]>();

  constructor(files: readonly SourceFile[]) {
    for (const file of files.filter(isPhoto)) {
      const parts = stemOf(file.path).split('/');
      for (const start of parts.keys())
        addTo(this.#byEnding, parts.slice(start).join('/'), { folder: parts.slice(0, start).join('/'), file });
    }
  }

  /**
   * Matches whole names, such as `left/2.png`. Only if that finds nothing are the names' first folders left off, one by
   * one, for as long as the names still differ. `posesPath` is that of the file that lists them.
   */
  foldersFor(posed: readonly PosedPhoto[], posesPath: string): PhotoFolder[] {
    const names = posed.map(({ name }) => stemOf(name).split('/'));
    const home = foldersOf(foldCase(folderOf(posesPath)));
    const distinct = new Set(names.map((parts) => parts.join('/'))).size;
    for (let kept = Math.max(0, ...names.map(({ length }) => length)); kept > 0; kept--) {
      const endings = names.map((parts) => parts.slice(-kept).join('/'));
      if (new Set(endings).size < distinct) break;
      const byFolder = new Map<string, [PosedPhoto, SourceFile][]>();
      for (const [index, ending] of endings.entries()) {
        for (const { folder, file } of this.#byEnding.get(ending) ?? []) {
          const folders = foldersOf(folder);
          const inside = folders.slice(sharedDepth(folders, home));
          if (!holdsSidePictures(inside) && (kept > 1 || mayStandFor(names[index].slice(0, -1), inside)))
            addTo(byFolder, folder, [posed[index], file]);
        }
      }
      if (byFolder.size > 0) return [...byFolder].map(([path, found]) => ({ path, photos: assign(found) }));
    }
    return [];
  }
}
