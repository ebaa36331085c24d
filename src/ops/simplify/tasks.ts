/** The CPU's parts of a simplification, as they run in a worker. */
import type { AssetFiles } from '../../formats/source.ts';
import type { Model } from '../../geometry/models/model.ts';
import { exportModel } from '../export-model.ts';
import { welded } from './pieces.ts';

/** The model to simplify in place of the asset's own, if the asset is a rigged glTF. */
export const runOpenRiggedTask = async (asset: AssetFiles): Promise<Model | undefined> =>
  (await (await import('./rigged.ts')).openRigged(asset))?.model;

export interface WriteTask {
  /** The simplified one. */
  readonly model: Model;
  /** The files that it came from, if `runOpenRiggedTask` gave it. */
  readonly rigged?: AssetFiles;
}

/** The result as a GLB. */
export async function runWriteTask({ model, rigged }: WriteTask): Promise<Blob> {
  const primitives = model.primitives.map((each) => (each.kind === 'triangles' ? welded(each) : each));
  if (!rigged) return exportModel({ ...model, primitives }, 'glb');
  return (await (await import('./rigged.ts')).openRigged(rigged))!.write(primitives);
}
