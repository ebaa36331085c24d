import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Material } from '../../geometry/looks/material.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Placement } from '../../geometry/models/model.ts';
import type { Follower, Rig } from '../../geometry/animation/rig.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkInflation, MAX_PLACEMENTS } from '../limits.ts';
import { finishPrimitive, plainMaterial } from '../mesh/primitive.ts';
import type { ReadContext } from '../reader.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import { readClips } from './clips.ts';
import { instancesOf, type NodeTree } from './nodes.ts';
import { partOfInstance, type GltfParts } from './parts.ts';
import { shapeReader } from './primitives.ts';
import { RigBuilder } from './rig.ts';
import type { Gltf, GltfMaterial, GltfNode } from './schema.ts';
import { readInfluences, readJoints, skinShape } from './skin.ts';

export interface GltfScene {
  readonly primitives: Primitive[];
  readonly placements: Placement[];
  /** Those in use, in the order that primitives index them. */
  readonly materials: (GltfMaterial | Material)[];
  readonly rig: Rig | undefined;
}

/** A primitive of a mesh, made for one pose. */
interface Made {
  readonly primitive: number;
  readonly meshFromPrimitive: mat4.Mat4;
  /** Skinning puts it in model space, whatever its node's transform. */
  readonly skinned: boolean;
}

/** Flattens the scene to show. Skins and morphs are baked in the pose that the file has without its animations. */
export function placeScene(
  gltf: Gltf,
  tree: NodeTree & GltfParts,
  accessors: Accessors,
  maxBytes: number,
  context: ReadContext,
): GltfScene {
  const { modelFromNode, drawable } = tree;
  const atRest = new Set([-1, ...tree.shown]);
  const rig = new RigBuilder(gltf, accessors, tree, readClips(gltf, accessors, context));
  const readShape = shapeReader(accessors);
  const primitives: Primitive[] = [];
  const materials = new Map<GltfMaterial | Material, number>();
  let madeBytes = 0;
  // Any number of primitives can name the same accessors, and each gets a copy.
  const charge = (bytes: number): void => checkInflation((madeBytes += bytes), maxBytes);

  const makePrimitives = (node: GltfNode, index: number, mesh: Gltf['meshes'][number]): Made[] => {
    const joints = node.skin === undefined ? undefined : readJoints(gltf, node.skin, accessors);
    const weights = node.weights ?? mesh.weights ?? [];
    return mesh.primitives.flatMap((source) => {
      if (!('POSITION' in source.attributes)) return [];
      const skin =
        joints && 'JOINTS_0' in source.attributes
          ? { joints, influences: readInfluences(source, joints, accessors) }
          : undefined;
      const rest = readShape(source, weights);
      const shape = skin ? skinShape(rest, skin.influences, skin.joints, modelFromNode) : rest;
      const material =
        source.material === undefined ? plainMaterial(shape) : pick(gltf.materials, source.material, 'material');
      if (!materials.has(material)) materials.set(material, materials.size);
      const origin = localOrigin(shape.positions);
      let vertices: Uint32Array = new Uint32Array(0);
      const raw = { ...shape, material: materials.get(material)! };
      const primitive = finishPrimitive(raw, origin, context, (kept) => (vertices = kept));
      if (!primitive) return [];
      charge(primitive.positions.byteLength + primitive.indices.byteLength);
      const made = { source, node: index, primitive: primitives.push(primitive) - 1, vertices, origin, skin };
      rig.deform({ ...made, hasNormals: !!primitive.normals }, weights, charge);
      return { primitive: made.primitive, meshFromPrimitive: mat4.translation(origin), skinned: !!skin };
    });
  };

  // A file of bare meshes has nothing to place them, but is plainly meant to be seen.
  const uses: [GltfNode, number, mat4.Mat4][] =
    gltf.nodes.length > 0
      ? drawable.map((index) => [gltf.nodes[index], index, modelFromNode[index]])
      : gltf.meshes.map((_, mesh) => [{ mesh, children: [] }, -1, mat4.IDENTITY]);
  const madeByPose = new Map<string, Made[]>();
  const placements: Placement[] = [];
  let placed = 0;
  uses.forEach(([node, index, modelFromThis], done) => {
    if (node.mesh === undefined) return;
    context.progress(done / uses.length);
    const pose = JSON.stringify([node.mesh, node.skin, node.weights, rig.morphs(index) && index]);
    if (!madeByPose.has(pose)) madeByPose.set(pose, makePrimitives(node, index, pick(gltf.meshes, node.mesh, 'mesh')));
    const made = madeByPose.get(pose)!;
    const instances = made.length > 0 ? instancesOf(node, accessors) : [];
    checkCount((placed += made.length * instances.length), MAX_PLACEMENTS, 'placed meshes');
    for (const [instance, nodeFromMesh] of instances.entries()) {
      const part = index < 0 ? node.mesh : partOfInstance(tree, index, instance);
      const modelFromMesh = mat4.multiply(modelFromThis, nodeFromMesh);
      for (const { primitive, meshFromPrimitive, skinned } of made) {
        const modelFromPrimitive = skinned ? meshFromPrimitive : mat4.multiply(modelFromMesh, meshFromPrimitive);
        if (!modelFromPrimitive.every((value) => Number.isFinite(Math.fround(value)))) {
          refuse('the transform of a node is not finite');
        }
        const follower = (): Follower => ({
          node: index,
          nodeFromPrimitive: skinned ? meshFromPrimitive : mat4.multiply(nodeFromMesh, meshFromPrimitive),
          skinned,
        });
        if (atRest.has(index))
          rig.attach(placements.push({ part, primitive, modelFromPrimitive }) - 1, index, follower);
        else rig.conceal({ part, primitive, modelFromPrimitive }, follower());
      }
    }
  });
  return { primitives, placements, materials: [...materials.keys()], rig: rig.finish() };
}
