import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SceneNode } from '../../scene/document.ts';
import { checked } from '../../scene/parse.ts';
import { vec3 as pointSchema } from '../../scene/schema/values.ts';
import { worldFromModel } from '../../scene/transform.ts';

/** A point of the world in the coordinates of a node's file. An exploded view would put it on another part. */
export function pointInFile(node: SceneNode, point: Vec3): Vec3 {
  if (node.explode) throw new Error(`${node.name}: set Explode back to 0 first.`);
  return mat4.transformPoint(
    mat4.invert(worldFromModel(node)),
    checked(pointSchema, point, `${node.name}: that is no point`),
  );
}
