import { coarsestPaths } from '../../formats/sog/coarsest.ts';
import type { Manifest } from '../../scene/document.ts';
import type { Snapshot } from '../documents/document.ts';

async function firstPaths(
  { entry, files, stages, options }: Manifest,
  blobs: Snapshot['blobs'],
): Promise<readonly string[]> {
  const list = options?.streamed && blobs.get(files[entry]);
  return list
    ? coarsestPaths({ path: entry, blob: list }, Object.keys(files))
    : (stages?.[0].files ?? Object.keys(files));
}

/** What a visitor downloads of a published scene until it can be moved: the poster, and the coarsest form of each object. */
export async function firstBytesOf({ document, blobs }: Snapshot): Promise<number> {
  const { nodes, environment, published, assets } = document;
  const hashes = new Set<string>();
  for (const { asset } of [nodes, environment ?? [], published?.poster ?? []].flat())
    for (const path of await firstPaths(assets[asset], blobs)) hashes.add(assets[asset].files[path]);
  return [...hashes].reduce((sum, hash) => sum + (blobs.get(hash)?.size ?? 0), 0);
}
