import type { Model } from '../../geometry/model.ts';
import { exportModel } from '../export-model.ts';
import { simplifyModel } from './simplify-model.ts';

export interface SimplifyTask {
  readonly model: Model;
  readonly faces: number;
}

export interface SimplifyOutcome {
  readonly glb: Blob;
  readonly triangles: number;
}

export async function runSimplifyTask(
  task: SimplifyTask,
  onProgress: (share: number) => void,
): Promise<SimplifyOutcome> {
  const { model, triangles } = await simplifyModel(task.model, task.faces, (share) => onProgress(0.8 * share));
  return { glb: await exportModel(model, 'glb'), triangles };
}
