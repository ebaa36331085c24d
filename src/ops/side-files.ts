import type { Reference } from '../formats/file-index.ts';
import { referencesOf } from '../formats/references.ts';
import { baseName, joinPaths } from '../formats/source.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';

const SIDE_FILE_ENDING = /\.(bin|mtl|png|jpe?g|webp|avif|gif|bmp|ktx2)$/i;

/**
 * The paths that a file names, relative to its own folder, for callers that have to fetch them. Apply it to those in
 * turn: an OBJ names an MTL, which names textures. A file cannot send the caller just anywhere: of an absolute path or
 * a URL only the name is kept, and a path that climbs out of the folder must end like a side file. `allLevels` adds
 * the coarser levels of a streamed SOG.
 */
export async function sideFilePaths(file: SourceFile, allLevels = false): Promise<string[]> {
  const { needed, coarser = [] } = await referencesOf(file);
  return fetchablePaths(allLevels ? [needed, ...coarser].flat() : needed);
}

export function fetchablePaths(references: readonly Reference[]): string[] {
  const paths = references.map(({ path }) => {
    const tidy = joinPaths(path);
    return /^[/\\]/.test(path) || /^[a-z][a-z\d+.-]*:/i.test(tidy) ? baseName(tidy) : tidy;
  });
  return [...new Set(paths)].filter(
    (path) => path !== '' && (!/^\.\.(\/|$)/.test(path) || SIDE_FILE_ENDING.test(path)),
  );
}
