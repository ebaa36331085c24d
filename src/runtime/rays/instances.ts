import { splatGeometries } from '../../engine/bvh/geometry.ts';
import type { BvhInstance } from '../../engine/bvh/instance.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { DrawnObject } from '../draw-list.ts';

type LabelOf = (object: DrawnObject, index: number) => Pick<BvhInstance, 'object' | 'rays'>;

const byIndex: LabelOf = (_, object) => ({ object });

/** The triangles, lines and points of some objects, for a BVH. `labelOf` gives what all instances of one object share. */
export function instancesOf(objects: readonly DrawnObject[], labelOf: LabelOf = byIndex): BvhInstance[] {
  return objects.flatMap((object, index) => {
    const label = labelOf(object, index);
    return object.model.meshes.shown.map(({ geometry, modelFromPrimitive }) => ({
      geometry,
      worldFromGeometry: mat4.multiply(object.worldFromModel, modelFromPrimitive),
      ...label,
    }));
  });
}

/** The same for their splats. */
export function splatInstancesOf(objects: readonly DrawnObject[], labelOf: LabelOf = byIndex): BvhInstance[] {
  return objects.flatMap((object, index) =>
    object.model.splats.flatMap((set) =>
      splatGeometries(set).map((geometry) => ({
        geometry,
        worldFromGeometry: mat4.multiply(object.worldFromModel, mat4.translation(set.origin)),
        ...labelOf(object, index),
      })),
    ),
  );
}
