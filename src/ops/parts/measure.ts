import * as bounds from '../../geometry/maths/bounds.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { movedModel, type Model } from '../../geometry/models/model.ts';
import { describeModel } from '../info.ts';

export interface MeshMeasures {
  readonly bounds: bounds.Bounds;
  readonly size: Vec3;
  readonly triangles: number;
  readonly area: number;
  /** It is absent unless the triangles are watertight. */
  readonly volume?: number;
}

export interface MeasureTask {
  readonly model: Model;
  readonly worldFromModel: Mat4;
}

export function runMeasureTask({ model, worldFromModel }: MeasureTask): MeshMeasures {
  const { bounds: box, triangles, mesh } = describeModel(movedModel(model, worldFromModel));
  const measures = { bounds: box, size: bounds.size(box), triangles, area: mesh?.area ?? 0 };
  return mesh?.watertight ? { ...measures, volume: Math.abs(mesh.volume) } : measures;
}
