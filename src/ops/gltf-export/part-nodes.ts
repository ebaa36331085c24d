/** Ties the parts of a model to the nodes of its glTF. */
import type { GLTF } from '@gltf-transform/core';
import { removeExtension, undeclareUnused } from '../../formats/gltf/draft/extensions.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { partState, type Arrangement } from '../../geometry/models/arrange.ts';
import type { Part, PartId } from '../../geometry/models/parts.ts';
import { nodeFor } from './place.ts';

export const INSTANCING = 'EXT_mesh_gpu_instancing';

/** The parts that came from one glTF of an asset, with what is to become of them. */
export interface FileParts {
  /** Those of the whole model. */
  readonly parts: readonly Part[];
  /** The file's own, in rising order. */
  readonly ids: readonly PartId[];
  readonly arrangement: Arrangement;
  /** Its content is written. */
  readonly isWanted: (part: PartId) => boolean;
}

/** A node for each part, in the order of the parts, but for the GPU instances that stay instances. */
export type PartNodes = Map<PartId, number>;

export const partsOfFile = (parts: readonly Part[], file: number): PartId[] =>
  [...parts.keys()].filter((id) => (parts[id].file ?? 0) === file);

/** The instances of a node become its first children if an edit treats any of them apart from it. */
export function nodesOfParts(json: GLTF.IGLTF, { parts, ids, arrangement, isWanted }: FileParts): PartNodes {
  const nodes = json.nodes!;
  const standsApart = (id: PartId): boolean =>
    partState(arrangement, id) !== partState(arrangement, parts[id].parent) ||
    isWanted(id) !== isWanted(parts[id].parent);
  const expanded = new Map<PartId, number[]>();
  for (const id of ids) if (parts[id].instance !== undefined && standsApart(id)) expanded.set(parts[id].parent, []);

  const nodeOf: PartNodes = new Map();
  for (const id of ids) {
    // A file without nodes has been given one for each mesh.
    const { name, parent, instance, modelFromPart, node = id - ids[0] } = parts[id];
    if (instance === undefined) nodeOf.set(id, node);
    else if (expanded.has(parent) && nodes[node].mesh !== undefined) {
      const own = mat4.multiply(mat4.invert(parts[parent].modelFromPart), modelFromPart);
      const { mesh, skin, weights } = nodes[node];
      nodeOf.set(id, nodes.push({ name: name || undefined, mesh, skin, weights, ...nodeFor(own) }) - 1);
      expanded.get(parent)!.push(nodeOf.get(id)!);
    }
  }
  for (const [id, instances] of expanded) {
    const node = nodes[nodeOf.get(id)!];
    if (instances.length === 0) continue;
    const children = [...instances, ...(node.children ?? [])];
    Object.assign(node, {
      name: parts[id].name || undefined,
      children,
      mesh: undefined,
      skin: undefined,
      weights: undefined,
    });
    removeExtension(node, INSTANCING);
  }
  undeclareUnused(json, [INSTANCING]);
  return nodeOf;
}
