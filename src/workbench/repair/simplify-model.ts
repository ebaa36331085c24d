import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { simplifyPieces, warmSimplify } from '../../engine/simplify/simplify.ts';
import type { AssetFiles } from '../../formats/source.ts';
import type { Model } from '../../geometry/models/model.ts';
import { isBare, packPieces, placedTriangles, unpackPieces } from '../../ops/simplify/pieces.ts';
import { runInWorker } from '../../ops/worker/pool.ts';

export interface SimplifyRequest {
  /** It must have triangles. */
  readonly model: Model;
  readonly faces: number;
  /** The model's files, if they may be a glTF. */
  readonly asset?: AssetFiles;
}

/**
 * At most `faces` triangles as placed, or else the fewest that its borders and seams allow. A rigged glTF is taken whole
 * from its files, in place of the model.
 */
export async function simplifyModel(
  gpu: Gpu,
  { model, faces, asset }: SimplifyRequest,
  { signal, onProgress }: WorkControl = {},
): Promise<{ glb: Blob; triangles: number; isRigged: boolean }> {
  warmSimplify(gpu, { faces }, !isBare(model));
  const rigged = asset && (await runInWorker('simplifyOpenRigged', asset, { signal }));
  const source = rigged ?? { ...model, splats: [], rig: undefined };
  const pieces = isBare(source)
    ? packPieces(source)
    : await runInWorker('simplifyPack', { ...source, images: [] }, { signal });
  const kept = await simplifyPieces(gpu, pieces, faces, { signal, onProgress: (share) => onProgress?.(0.9 * share) });
  const result = unpackPieces(source, kept);
  const glb = await runInWorker('simplifyWrite', { model: result, rigged: rigged && asset }, { signal });
  return { glb, triangles: placedTriangles(result), isRigged: !!rigged };
}
