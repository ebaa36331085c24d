import * as bounds from '../../geometry/maths/bounds.ts';
import { skinned } from '../../geometry/animation/deform.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Influences, Joint } from '../../geometry/animation/rig.ts';
import type { Shape } from '../mesh/primitive.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import type { Gltf, GltfPrimitive } from './schema.ts';

/** They name the file's own nodes. */
export function readJoints(gltf: Gltf, skin: number, accessors: Accessors): Joint[] {
  const { joints, inverseBindMatrices } = pick(gltf.skins, skin, 'skin');
  const binds =
    inverseBindMatrices === undefined ? undefined : accessors.floats(inverseBindMatrices, 16, joints.length);
  return joints.map((node, i) => {
    pick(gltf.nodes, node, 'node');
    return { node, nodeFromBind: binds ? [...binds.subarray(16 * i, 16 * i + 16)] : mat4.IDENTITY };
  });
}

/** All the sets of a primitive. Weights that do not add up to 1 are scaled so that they do. */
export function readInfluences(
  { attributes }: GltfPrimitive,
  skin: readonly Joint[],
  accessors: Accessors,
): Influences {
  const count = accessors.count(attributes.POSITION);
  const sets: Float32Array[][] = [];
  while (`JOINTS_${sets.length}` in attributes && `WEIGHTS_${sets.length}` in attributes) {
    sets.push(['JOINTS', 'WEIGHTS'].map((name) => accessors.floats(attributes[`${name}_${sets.length}`], 4, count)));
  }
  const perVertex = 4 * sets.length;
  const [joints, weights] = [new Uint32Array(perVertex * count), new Float32Array(perVertex * count)];
  for (let vertex = 0; vertex < count; vertex++) {
    let [end, total] = [perVertex * vertex, 0];
    for (const [setJoints, setWeights] of sets) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (!(setWeights[at] > 0 && setWeights[at] < Infinity)) continue;
        pick(skin, setJoints[at], 'joint');
        joints[end] = setJoints[at];
        total += weights[end++] = setWeights[at];
      }
    }
    for (let at = perVertex * vertex; at < end; at++) weights[at] /= total;
  }
  return { perVertex, joints, weights };
}

/** Into model space, as the file's nodes pose it. */
export function skinShape(
  shape: Shape & { positions: Float32Array },
  influences: Influences,
  joints: readonly Joint[],
  modelFromNode: readonly mat4.Mat4[],
): Shape {
  const matrices = [...joints.map((each) => mat4.multiply(modelFromNode[each.node], each.nodeFromBind)), mat4.IDENTITY];
  return {
    ...shape,
    positions: skinned(shape.positions, 1, influences, matrices),
    normals: shape.normals && Float32Array.from(skinned(shape.normals, 0, influences, matrices)),
  };
}

/** As `Deformer.jointBounds`. */
export function boundsByJoint(
  positions: Float32Array,
  influences: Influences | undefined,
  jointCount: number,
): bounds.Bounds[] {
  if (!influences) return [bounds.ofPositions(positions)];
  const { perVertex, joints, weights } = influences;
  const boxes = Array.from({ length: jointCount + 1 }, () => {
    const { min, max } = bounds.EMPTY;
    return { min: [...min], max: [...max] } satisfies bounds.Bounds;
  });
  const extend = ({ min, max }: (typeof boxes)[number], vertex: number): void => {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], positions[3 * vertex + axis]);
      max[axis] = Math.max(max[axis], positions[3 * vertex + axis]);
    }
  };
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    const first = perVertex * vertex;
    let isMoved = false;
    for (let at = first; at < first + perVertex; at++) {
      if (weights[at] === 0) continue;
      extend(boxes[joints[at]], vertex);
      isMoved = true;
    }
    if (!isMoved) extend(boxes[jointCount], vertex);
  }
  return boxes;
}
