import type { SourceFile } from '../../geometry/work/source-file.ts';
import { FileIndex } from '../file-index.ts';
import { folderOf } from '../source.ts';
import { colmapListings, nerfListings } from './read.ts';

/**
 * The files without any poses but those that the first release chose: the shallowest COLMAP model, then the largest.
 * Each model has coordinates of its own, so a fit that was begun with those poses must go on with them.
 */
export function withFormerPoses(files: readonly SourceFile[]): SourceFile[] {
  const index = new FileIndex(files);
  const depthOf = ({ path }: SourceFile): number =>
    folderOf(path)
      .replace(/\/\d+$/, '')
      .split('/').length;
  const colmap = colmapListings(index).sort((a, b) => depthOf(a) - depthOf(b) || b.blob.size - a.blob.size);
  const others = new Set([...colmap, ...nerfListings(index)].slice(1));
  return files.filter((file) => !others.has(file));
}
