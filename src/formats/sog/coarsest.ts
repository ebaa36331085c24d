import type { SourceFile } from '../../geometry/work/source-file.ts';
import { folderOf, joinPaths } from '../source.ts';
import { levelsOf, readLevelTree } from './levels.ts';

/** Of the paths of a streamed SOG, that of its `lod-meta.json` and those in the folders of its coarsest level. */
export async function coarsestPaths(entry: SourceFile, paths: readonly string[]): Promise<string[]> {
  const coarsest = levelsOf(await readLevelTree(entry.blob)).at(-1)!;
  const folders = new Set(coarsest.paths.map((path) => folderOf(joinPaths(folderOf(entry.path), path))));
  return paths.filter((path) => path === entry.path || folders.has(folderOf(path)));
}
