/** As it runs in a worker. It takes whole models, since merging a large one would hold up the page. */
import { mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { Model } from '../../geometry/models/model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { mapDeviation, type DeviationMap } from './deviation-map.ts';

export interface MapTask {
  readonly result: Model;
  readonly source: Model;
}

export interface MapOutcome extends DeviationMap {
  /** What its positions are stored relative to, in model space. */
  readonly origin: vec3.Vec3;
}

export function runMapTask(task: MapTask, onProgress: (share: number) => void): MapOutcome {
  const [result, source] = [mergeTriangles(task.result), mergeTriangles(task.source)];
  const offset = vec3.subtract(result.origin, source.origin);
  return { ...mapDeviation({ result: result.mesh, source: source.mesh, offset }, onProgress), origin: result.origin };
}
