/** As they run in a worker. They take whole models, since merging a large one would hold up the page. */
import { mergeTriangles } from '../../geometry/merge-triangles.ts';
import type { Model } from '../../geometry/model.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { checkHealth, type HealthOutcome } from './check.ts';
import { mapDeviation, type DeviationMap } from './deviation-map.ts';

/** What the positions in an outcome are stored relative to, in model space. */
interface Placed {
  readonly origin: vec3.Vec3;
}

export interface CheckTask {
  readonly model: Model;
  readonly thickness: number;
}

export type CheckOutcome = HealthOutcome & Placed;

export function runCheckTask({ model, thickness }: CheckTask, onProgress: (share: number) => void): CheckOutcome {
  const { mesh, origin } = mergeTriangles(model);
  return { ...checkHealth({ mesh, thickness }, onProgress), origin };
}

export interface MapTask {
  readonly result: Model;
  readonly source: Model;
}

export type MapOutcome = DeviationMap & Placed;

export function runMapTask(task: MapTask, onProgress: (share: number) => void): MapOutcome {
  const [result, source] = [mergeTriangles(task.result), mergeTriangles(task.source)];
  const offset = vec3.subtract(result.origin, source.origin);
  return { ...mapDeviation({ result: result.mesh, source: source.mesh, offset }, onProgress), origin: result.origin };
}
