import { levelsOf, readLevelTree } from '../../formats/sog/levels.ts';
import { folderOf, joinPaths } from '../../formats/source.ts';
import type { Manifest } from '../../scene/document.ts';
import type { Snapshot } from '../documents/document.ts';

async function firstPaths(
  { entry, files, stages, options }: Manifest,
  blobs: Snapshot['blobs'],
): Promise<readonly string[]> {
  const list = options?.streamed && blobs.get(files[entry]);
  if (!list) return stages?.[0].files ?? Object.keys(files);
  const coarsest = levelsOf(await readLevelTree(list)).at(-1)!;
  const folders = new Set(coarsest.paths.map((path) => folderOf(joinPaths(folderOf(entry), path))));
  return [entry, ...Object.keys(files).filter((path) => folders.has(folderOf(path)))];
}

/** What a visitor downloads of a published scene until it can be moved: the poster, and the coarsest form of each object. */
export async function firstBytesOf({ document, blobs }: Snapshot): Promise<number> {
  const { nodes, environment, published, assets } = document;
  const hashes = new Set<string>();
  for (const { asset } of [nodes, environment ?? [], published?.poster ?? []].flat())
    for (const path of await firstPaths(assets[asset], blobs)) hashes.add(assets[asset].files[path]);
  return [...hashes].reduce((sum, hash) => sum + (blobs.get(hash)?.size ?? 0), 0);
}
