/** A node's masks number the splats of the finest level. This carries them over to a file of any level. */
import pLimit from 'p-limit';
import * as masks from '../../geometry/splats/mask.ts';
import { NO_FILE } from '../../geometry/splats/splat-levels.ts';
import type { ChunkPair } from '../../ops/coarse-masks.ts';
import type { AssetFiles } from '../../formats/source.ts';
import type { SceneRuntime } from '../scene-runtime.ts';
import { fetchSog } from './side-files.ts';
import type { StreamedFile } from './streamed-asset.ts';

const FILES_AT_ONCE = 2;

/** The result is at hand unless a mask has only some of the finest splats of a chunk that this file has at a coarser level. */
export function masksForFile(
  runtime: SceneRuntime,
  file: StreamedFile,
  whole: readonly masks.Mask[],
  signal: AbortSignal,
): masks.Mask[] | Promise<masks.Mask[]> {
  const { files, levels, id } = file.asset;
  const count = file.unpacked!.splats.slotCount;
  if (file.firstBit !== undefined) return whole.map((mask) => masks.slice(mask, file.firstBit!, count));
  const own = whole.map(() => masks.empty(count));
  const mixed = new Map<StreamedFile, ChunkPair[]>();
  for (const chunk of whole.length > 0 ? levels.chunks : []) {
    const [fine] = chunk.levels;
    for (const coarse of chunk.levels.filter((level) => level.file === file.index && fine.file !== NO_FILE)) {
      const firstBit = files[fine.file].firstBit! + fine.first;
      const sizes = whole.map((mask) => masks.size(mask, firstBit, firstBit + fine.count));
      sizes.forEach(
        (size, at) => size === fine.count && masks.fill(own[at], coarse.first, coarse.first + coarse.count),
      );
      if (sizes.some((size) => size > 0 && size < fine.count))
        mixed.set(files[fine.file], [...(mixed.get(files[fine.file]) ?? []), { fine, coarse }]);
    }
  }
  if (mixed.size === 0) return own;

  const sogOf = async ({ path }: StreamedFile): Promise<AssetFiles> => {
    const fetched = await fetchSog(runtime.files.content(id), path, { signal, onProgress() {} });
    return {
      name: path,
      entry: fetched.files[0].path,
      files: fetched.files.map((each) => ({ path: each.path, blob: each.blob })),
    };
  };
  return sogOf(file).then(async (coarse) => {
    const parts = await pLimit(FILES_AT_ONCE).map(mixed, async ([source, pairs]) => {
      const fineMasks = whole.map((mask) => masks.slice(mask, source.firstBit!, source.count));
      const { runInWorker } = await import('../../ops/worker/pool.ts');
      return runInWorker('coarseMasks', { coarse, fine: await sogOf(source), pairs, fineMasks }, { signal });
    });
    return own.map((mask, at) => parts.reduce((all, part) => masks.union(all, part[at]), mask));
  });
}
