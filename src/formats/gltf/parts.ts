import * as mat4 from '../../geometry/maths/mat4.ts';
import { NO_PART, PartList, visitDepthFirst, type Part, type PartId } from '../../geometry/models/parts.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import type { Accessors } from './accessors.ts';
import { instancesOf, type NodeTree } from './nodes.ts';
import type { Gltf } from './schema.ts';

export interface GltfParts {
  readonly parts: readonly Part[];
  /** By node. One that is never drawn has the part of its nearest ancestor that may be, or else the first. */
  readonly partOfNode: Uint32Array;
}

/** The part of one of a node's meshes. GPU instances are the first children of their node. */
export const partOfInstance = ({ parts, partOfNode }: GltfParts, node: number, instance: number): PartId => {
  const own = partOfNode[node];
  return parts[own + 1]?.node === node ? own + 1 + instance : own;
};

/** A part for each node that may be drawn, and for each GPU instance. A file without nodes has one for each mesh. */
export function readParts({ nodes, meshes }: Gltf, tree: NodeTree, accessors: Accessors): GltfParts {
  const list = new PartList();
  const partOfNode = new Uint32Array(nodes.length);
  if (nodes.length === 0) for (const { name } of meshes) list.add(name, NO_PART);
  const [inScene, drawable] = [new Set(tree.inScene), new Set(tree.drawable)];
  let instanceCount = 0;
  visitDepthFirst(
    tree.inScene.filter((node) => !inScene.has(tree.parents[node])),
    (node) => nodes[node].children,
    (node, parent) => {
      if (!drawable.has(node)) {
        partOfNode[node] = Math.max(0, parent);
        return parent;
      }
      const { name: given, mesh, extras, extensions } = nodes[node];
      const [name, modelFromPart] = [given || meshes[mesh ?? -1]?.name, tree.modelFromNode[node]];
      const part = (partOfNode[node] = list.add(name, parent, {
        modelFromPart,
        node,
        ...(extras && { isBody: true }),
      }));
      if (mesh === undefined || !extensions?.EXT_mesh_gpu_instancing) return part;
      const instances = instancesOf(nodes[node], accessors);
      checkCount((instanceCount += instances.length), MAX_PLACEMENTS, 'placed meshes');
      instances.forEach((nodeFromMesh, instance) => {
        const own = { modelFromPart: mat4.multiply(modelFromPart, nodeFromMesh), node, instance };
        list.add(name && `${name} ${instance + 1}`, part, own);
      });
      return part;
    },
  );
  return { parts: list.finish(), partOfNode };
}
