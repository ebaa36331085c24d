/** The nodes of a glTF whose meshes are being edited. */
import type { GLTF } from '@gltf-transform/core';
import { isSplats } from '../../../formats/gltf/draft/extensions.ts';
import { passMorphsOn } from '../../../formats/gltf/draft/hierarchy.ts';
import { isObject } from '../../../formats/gltf/draft/indices.ts';
import type { DraftMeshes } from '../../../formats/gltf/draft/meshes.ts';
import { walkNodes } from '../../../formats/gltf/nodes.ts';
import { readJoints } from '../../../formats/gltf/skin.ts';
import { asNodes } from '../../../formats/gltf/write-nodes.ts';
import * as mat4 from '../../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../../geometry/maths/vec3.ts';
import type { NodePose, PrimitiveSource } from './primitive.ts';

/** What takes the place of some of a node's primitives. One that is undefined has no triangles left. */
export type Replacements = ReadonlyMap<GLTF.IMeshPrimitive, GLTF.IMeshPrimitive | undefined>;

export function markAsBody(node: GLTF.INode): void {
  if (node.extras === undefined || (isObject(node.extras) && !Array.isArray(node.extras)))
    node.extras = { ...node.extras, tesseraBody: true };
}

export class MeshNodes {
  readonly #meshes: DraftMeshes;
  readonly #json: GLTF.IGLTF;
  readonly #modelFromNode: readonly mat4.Mat4[];
  readonly #drawn = new Map<number, Pick<PrimitiveSource, 'stored' | 'origins' | 'pose'>[]>();
  readonly #frames = new Map<string, number>();
  /** By mesh, how many nodes have it. */
  readonly #users: number[] = [];
  /** The nodes that have lost their mesh or handed it on, and those that now have it. */
  readonly #heirs = new Map<number, number[]>();

  constructor(meshes: DraftMeshes) {
    [this.#meshes, this.#json, this.#modelFromNode] = [meshes, meshes.draft.json, walkNodes(meshes.gltf).modelFromNode];
    for (const { mesh } of meshes.gltf.nodes) if (mesh !== undefined) this.#users[mesh] = (this.#users[mesh] ?? 0) + 1;
  }

  /** The primitives that a node draws, in the order of their placements in the model. */
  drawnBy(node: number): Pick<PrimitiveSource, 'stored' | 'origins' | 'pose'>[] {
    if (!this.#drawn.has(node)) {
      const [{ gltf }, pose] = [this.#meshes, this.#poseOf(node)];
      const mesh = gltf.nodes[node].mesh!;
      const drawn = this.#json.meshes![mesh].primitives.flatMap((stored, at) => {
        const read = isSplats(stored) ? undefined : this.#meshes.read(gltf.meshes[mesh].primitives[at]);
        return read ? { stored, origins: read.origins, pose } : [];
      });
      this.#drawn.set(node, drawn);
    }
    return this.#drawn.get(node)!;
  }

  /** A mesh that other nodes have too is copied first. */
  replace(index: number, replacements: Replacements): void {
    const [node, meshes] = [this.#json.nodes![index], this.#json.meshes!];
    const mesh = meshes[node.mesh!];
    const primitives = mesh.primitives.flatMap(
      (each) => (replacements.has(each) ? replacements.get(each) : structuredClone(each)) ?? [],
    );
    const isShared = --this.#users[node.mesh!] > 0;
    if (primitives.length === 0) {
      Object.assign(node, { mesh: undefined, skin: undefined, weights: undefined });
      this.#heirs.set(index, []);
    } else if (isShared) node.mesh = meshes.push({ ...structuredClone(mesh), primitives }) - 1;
    else mesh.primitives = primitives;
  }

  /** Gives the new primitives, which are in model space less `origin`, to a child that undoes the node's transform. Returns the child. */
  replaceInChild(index: number, replacements: Replacements, origin: Vec3): GLTF.INode {
    const [nodes, meshes] = [this.#json.nodes!, this.#json.meshes!];
    const node = nodes[index];
    const [{ weights }, old] = [node, node.mesh!];
    const mesh = {
      ...structuredClone(meshes[old]),
      primitives: [...replacements.values()].flatMap((each) => each ?? []),
    };
    // A node without a name of its own is listed under that of its mesh.
    node.name ||= mesh.name;
    this.replace(index, new Map(Array.from(replacements.keys(), (stored) => [stored, undefined])));
    const slot = node.mesh === undefined && this.#users[old] === 0 ? old : meshes.length;
    meshes[slot] = mesh;

    const nodeFromStored = mat4.multiply(mat4.invert(this.#modelFromNode[index]), mat4.translation(origin));
    const [outer, inner] = asNodes(nodeFromStored);
    const child: GLTF.INode = {
      name: node.name && `${node.name} mesh`,
      mesh: slot,
      weights,
      matrix: [...(inner ?? outer)],
    };
    if (this.#meshes.gltf.nodes[index].extras) markAsBody(child);
    this.#heirs.set(index, [nodes.push(child) - 1]);
    if (inner)
      nodes.push({ name: node.name && `${node.name} frame`, matrix: [...outer], children: [nodes.length - 1] });
    node.children = [...(node.children ?? []), nodes.length - 1];
    return child;
  }

  /** Has the clips follow the meshes. */
  finish(): void {
    if (this.#heirs.size > 0) passMorphsOn(this.#json, this.#heirs);
  }

  #poseOf(index: number): NodePose {
    const [{ gltf, accessors }, modelFromNode] = [this.#meshes, this.#modelFromNode[index]];
    const { mesh, skin, weights } = gltf.nodes[index];
    const morphWeights = weights ?? gltf.meshes[mesh!].weights ?? [];
    const joints = skin === undefined ? undefined : readJoints(gltf, skin, accessors);
    const modelFromBind = joints?.map((each) => mat4.multiply(this.#modelFromNode[each.node], each.nodeFromBind));
    const key = morphWeights.some(Boolean) ? `node ${index}` : JSON.stringify(joints ?? modelFromNode);
    if (!this.#frames.has(key)) this.#frames.set(key, this.#frames.size);
    return { modelFromNode, morphWeights, modelFromBind, frame: this.#frames.get(key)! };
  }
}
