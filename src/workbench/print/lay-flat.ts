import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { transformNormals } from '../../geometry/meshes/transform-normals.ts';
import { hasTriangles } from '../../geometry/models/model.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { matrixOf, moveTogether } from '../../scene/item-transforms.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { nodeMeshes, type Scope } from '../node-model.ts';
import { startMovingParts } from '../parts/edit-parts.ts';
import { pointInFile } from '../repair/clicked-point.ts';
import type { Workbench } from '../workbench.ts';

/** Turns an object, or some of its parts, until the face nearest to a point of the world looks down, and stands it on the ground. */
export async function layFlat(workbench: Workbench, id: NodeId, point: Vec3, scope: Scope = {}): Promise<void> {
  const clicked = nodeById(workbench.scene, id);
  const inModel = pointInFile(clicked, point);
  const model = bareTriangles(await nodeMeshes(workbench, clicked, undefined, scope));
  if (!hasTriangles(model)) throw new Error(`${clicked.name}: it has no face to lie on.`);
  const own = await runInWorker('restingFace', { model, point: inModel });

  const node = nodeById(workbench.scene, id);
  const placing = worldFromModel(node);
  const normal = transformNormals(placing, Float32Array.from(own));
  if (!normal) throw new Error(`${node.name}: it is scaled to nothing.`);
  const pivot = bounds.center(placedBounds(model, placing));
  const turning = { pivot, turn: quat.between(vec3.at(normal, 0), [0, -1, 0]) };
  const floor = placedBounds(model, mat4.multiply(matrixOf(turning), placing), 'triangles').min[1];
  const motion = { ...turning, shift: [0, -floor, 0] as const };
  if (scope.parts) startMovingParts(workbench, { node: id, parts: scope.parts })(motion);
  else workbench.history.edit(`Lay ${node.name} flat`, moveTogether([{ list: 'nodes', value: node }], motion));
}
