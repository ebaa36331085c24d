import * as mat4 from '../../geometry/maths/mat4.ts';
import { composeState } from '../../geometry/animation/pose.ts';
import type { NodeState } from '../../geometry/animation/rig.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { refuse } from '../format-error.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import { nodesWithAnimatedVisibility } from './clips.ts';
import type { Gltf, GltfNode } from './schema.ts';

export interface NodeTree {
  readonly modelFromNode: readonly mat4.Mat4[];
  /** -1 for a root. */
  readonly parents: readonly number[];
  readonly parentsFirst: readonly number[];
  /** The nodes of the default scene, parents first. */
  readonly inScene: readonly number[];
  /** Those of them that KHR_node_visibility does not hide, either themselves or through an ancestor. */
  readonly shown: readonly number[];
  /** The shown nodes, and those that an animation may reveal. */
  readonly drawable: readonly number[];
}

export const isVisible = ({ extensions }: GltfNode): boolean => extensions?.KHR_node_visibility?.visible ?? true;

/** The standard gives no matrix to a node that is animated, but old exporters do. */
export function restState(node: GltfNode): Omit<NodeState, 'weights'> {
  const { matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = node;
  if (!matrix) return { translation, rotation, scale };
  const sizes = [0, 1, 2].map((axis) => vec3.length(mat4.column(matrix, axis)));
  if (mat4.determinant(matrix) < 0) sizes[0] *= -1;
  const [x, y, z] = sizes.map((size, axis) => vec3.scale(mat4.column(matrix, axis), 1 / (size || 1)));
  // Each row is a multiple of the quaternion, and the longest is the most exact.
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const longest = rows.reduce((best, row) => (Math.hypot(...row) > Math.hypot(...best) ? row : best));
  return { translation: mat4.column(matrix, 3), rotation: longest, scale: sizes };
}

export function parentFromNode(node: GltfNode): mat4.Mat4 {
  const { matrix } = node;
  if (!matrix) return composeState(restState(node));
  return mat4.fromColumns(
    mat4.column(matrix, 0),
    mat4.column(matrix, 1),
    mat4.column(matrix, 2),
    mat4.column(matrix, 3),
  );
}

/**
 * A child's transform followed by its parent's. Where the one undoes the other, up to a shift by whole units, the rounding
 * is taken out. It would turn a coordinate of zero into 1e-17, and so part the vertices that two such nodes share.
 */
function below(modelFromParent: mat4.Mat4, parentFromChild: mat4.Mat4): mat4.Mat4 {
  const product = mat4.multiply(modelFromParent, parentFromChild);
  const exact = (at: number): number => (at < 12 ? mat4.IDENTITY[at] : Math.round(product[at]));
  const reach = Math.hypot(modelFromParent[12], modelFromParent[13], modelFromParent[14]);
  const isUndone = product.every(
    (value, at) => Math.abs(value - exact(at)) <= 1e-12 * (at < 12 ? 1 : reach + Math.abs(value)),
  );
  return isUndone ? product.map((_, at) => exact(at) + 0) : product;
}

export function walkNodes({ nodes, scenes, scene = 0, animations }: Gltf): NodeTree {
  const parents = nodes.map(() => -1);
  nodes.forEach(({ children }, parent) => {
    for (const child of children) {
      if (pick(parents, child, 'node') >= 0) refuse(`node ${child} has two parents`);
      parents[child] = parent;
    }
  });
  const withDescendants = (starts: readonly number[]): number[] => {
    const found = new Set(starts);
    for (const index of found) for (const child of pick(nodes, index, 'node').children) found.add(child);
    return [...found];
  };
  const all = withDescendants([...nodes.keys()].filter((index) => parents[index] < 0));
  if (all.length < nodes.length) refuse('its nodes are their own ancestors');
  const modelFromNode = nodes.map(parentFromNode);
  for (const parent of all) {
    for (const child of nodes[parent].children)
      modelFromNode[child] = below(modelFromNode[parent], modelFromNode[child]);
  }
  const inScene = scenes.length > 0 ? withDescendants(pick(scenes, scene, 'scene').nodes) : all;
  const without = (roots: readonly number[]): number[] => {
    const hidden = new Set(withDescendants(roots));
    return inScene.filter((index) => !hidden.has(index));
  };
  const invisible = all.filter((index) => !isVisible(nodes[index]));
  const blinking = nodesWithAnimatedVisibility(invisible.length > 0 ? animations : []);
  const [shown, drawable] = [without(invisible), without(invisible.filter((index) => !blinking.has(index)))];
  return { modelFromNode, parents, parentsFirst: all, inScene, shown, drawable };
}

/** The file with every node shown, if KHR_node_visibility hides all the meshes and splats of its scene. Otherwise undefined. */
export function revealedIfAllHidden(gltf: Gltf): Gltf | undefined {
  if (gltf.nodes.every(isVisible)) return undefined;
  const { inScene, shown } = walkNodes(gltf);
  const hasMesh = (index: number): boolean => gltf.nodes[index].mesh !== undefined;
  if (shown.some(hasMesh) || !inScene.some(hasMesh)) return undefined;
  const nodes = gltf.nodes.map((node) => ({
    ...node,
    extensions: { ...node.extensions, KHR_node_visibility: undefined },
  }));
  return { ...gltf, nodes };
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
  return Array.from({ length: count }, (_, i) =>
    composeState({
      translation: vec3.at(translations, i),
      rotation: rotations.subarray(4 * i, 4 * i + 4),
      scale: vec3.at(scales, i),
    }),
  );
}
