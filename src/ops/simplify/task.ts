import type { AssetFiles } from '../../formats/source.ts';
import type { Model } from '../../geometry/models/model.ts';
import { exportModel } from '../export-model.ts';
import { simplifyModel } from './simplify-model.ts';

export interface SimplifyTask {
  readonly model: Model;
  readonly faces: number;
  /** The model's files, if they may be a glTF. */
  readonly asset?: AssetFiles;
}

export interface SimplifyOutcome {
  readonly glb: Blob;
  readonly triangles: number;
}

export async function runSimplifyTask(
  task: SimplifyTask,
  onProgress: (share: number) => void,
): Promise<SimplifyOutcome> {
  const report = (share: number): void => onProgress(0.8 * share);
  const kept =
    task.asset && (await (await import('./simplify-rigged.ts')).simplifyRigged(task.asset, task.faces, report));
  if (kept) return kept;
  const { model, triangles } = await simplifyModel(task.model, task.faces, report);
  return { glb: await exportModel(model, 'glb'), triangles };
}
