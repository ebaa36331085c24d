import * as mat4 from '../../geometry/mat4.ts';
import type { Quat } from '../../geometry/quat.ts';
import * as vec3 from '../../geometry/vec3.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import type { Gltf, GltfNode } from './schema.ts';

function compose(
  translation: ArrayLike<number>,
  rotation: ArrayLike<number>,
  scale: ArrayLike<number>,
  i = 0,
): mat4.Mat4 {
  const [x, y, z, w] = [0, 1, 2, 3].map((component) => rotation[4 * i + component]);
  const length = Math.hypot(x, y, z, w) || 1;
  const unit: Quat = [x / length, y / length, z / length, w / length];
  return mat4.compose(vec3.at(translation, i), unit, vec3.at(scale, i));
}

function parentFromNode({
  matrix,
  translation = [0, 0, 0],
  rotation = [0, 0, 0, 1],
  scale = [1, 1, 1],
}: GltfNode): mat4.Mat4 {
  if (!matrix) return compose(translation, rotation, scale);
  return mat4.fromColumns(
    mat4.column(matrix, 0),
    mat4.column(matrix, 1),
    mat4.column(matrix, 2),
    mat4.column(matrix, 3),
  );
}

/** The transform of every node, and the nodes of the scene to show. */
export function walkNodes({ nodes, scenes, scene = 0 }: Gltf): { modelFromNode: mat4.Mat4[]; shown: number[] } {
  const hasParent = nodes.map(() => false);
  for (const child of nodes.flatMap(({ children }) => children)) {
    if (pick(hasParent, child, 'node')) refuse(`node ${child} has two parents`);
    hasParent[child] = true;
  }
  const withDescendants = (starts: readonly number[]): number[] => {
    const found = new Set(starts);
    for (const index of found) for (const child of pick(nodes, index, 'node').children) found.add(child);
    return [...found];
  };
  const all = withDescendants([...nodes.keys()].filter((index) => !hasParent[index]));
  if (all.length < nodes.length) refuse('its nodes are their own ancestors');
  const modelFromNode = nodes.map(parentFromNode);
  for (const parent of all) {
    for (const child of nodes[parent].children)
      modelFromNode[child] = mat4.multiply(modelFromNode[parent], modelFromNode[child]);
  }
  return { modelFromNode, shown: scenes.length > 0 ? withDescendants(pick(scenes, scene, 'scene').nodes) : all };
}

/** Where a node puts its mesh, relative to itself: once, or as often as EXT_mesh_gpu_instancing says. */
export function instancesOf({ extensions }: GltfNode, accessors: Accessors): mat4.Mat4[] {
  const attributes = extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
  const [first] = Object.values(attributes);
  if (first === undefined) return [mat4.IDENTITY];
  const count = accessors.count(first);
  checkCount(count, MAX_PLACEMENTS, 'instances');
  const read = (name: string, width: number, absent: number): Float32Array =>
    name in attributes
      ? accessors.floats(attributes[name], width, count)
      : new Float32Array(width * count).fill(absent);
  // A quaternion of zeros composes to no rotation.
  const [translations, rotations, scales] = [read('TRANSLATION', 3, 0), read('ROTATION', 4, 0), read('SCALE', 3, 1)];
  return Array.from({ length: count }, (_, i) => compose(translations, rotations, scales, i));
}
