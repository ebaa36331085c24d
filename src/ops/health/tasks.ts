/** As they run in a worker. They take whole models, since merging a large one would hold up the page. */
import { splitBodies } from '../../geometry/meshes/bodies.ts';
import { mergedOrigin, mergeKind, mergeTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { Model } from '../../geometry/models/model.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { measure } from '../info.ts';
import { checkHealth, type HealthOutcome } from './check.ts';
import { mapDeviation, type DeviationMap } from './deviation-map.ts';
import { joinOutcomes } from './join-outcomes.ts';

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
  const bodies = splitBodies(model);
  const origin = mergedOrigin(model, 'triangles');
  if (bodies.length < 2)
    return { ...checkHealth({ mesh: mergeKind(model, 'triangles', origin).mesh, thickness }, onProgress), origin };
  const meshes = bodies.map((body) => mergeKind(body.model, 'triangles', origin).mesh);
  const wholeArea = meshes.reduce((sum, mesh) => sum + measure(mesh).area, 0);
  const outcomes = meshes.map((mesh, index) =>
    checkHealth({ mesh, thickness, wholeArea }, (share) => onProgress((index + share) / meshes.length)),
  );
  return { ...joinOutcomes(outcomes), origin };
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
