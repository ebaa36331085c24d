import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Material } from '../../geometry/looks/material.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Placement, Variant } from '../../geometry/models/model.ts';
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
import type { Gltf, GltfMaterial, GltfNode, GltfPrimitive } from './schema.ts';
import { readInfluences, readJoints, skinShape } from './skin.ts';
import { readVariants } from './variants.ts';

export interface GltfScene {
  readonly primitives: Primitive[];
  readonly placements: Placement[];
  /** Those in use, in the order that primitives index them. */
  readonly materials: (GltfMaterial | Material)[];
  readonly variants: Variant[] | undefined;
  readonly rig: Rig | undefined;
}

/** A primitive of a mesh, made for one pose. */
interface Made {
  readonly primitive: number;
  readonly meshFromPrimitive: mat4.Mat4;
  /** Skinning puts it in model space, whatever its node's transform. */
  readonly skinned: boolean;
}

const fitsSingle = (value: number): boolean => Number.isFinite(Math.fround(value));

/** Most placements then share the matrix of their part, which halves what an assembly's matrices take. */
const followedBy = (first: mat4.Mat4, second: mat4.Mat4): mat4.Mat4 =>
  first === mat4.IDENTITY ? second : mat4.multiply(second, first);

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
  const indexOf = (material: GltfMaterial | Material): number =>
    materials.get(material) ?? materials.set(material, materials.size).size - 1;
  const sources: GltfPrimitive[] = [];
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
      const material = indexOf(
        source.material === undefined ? plainMaterial(shape) : pick(gltf.materials, source.material, 'material'),
      );
      const origin = localOrigin(shape.positions);
      const mayDeform = skin || source.targets.length > 0;
      let vertices: Uint32Array | undefined;
      const primitive = finishPrimitive(
        { ...shape, material },
        origin,
        context,
        mayDeform ? (kept) => (vertices = kept) : undefined,
      );
      if (!primitive) return [];
      charge(primitive.positions.byteLength + primitive.indices.byteLength);
      const made = primitives.push(primitive) - 1;
      const hasNormals = !!primitive.normals;
      if (vertices)
        rig.deform({ source, node: index, primitive: made, vertices, origin, skin, hasNormals }, weights, charge);
      sources.push(source);
      const meshFromPrimitive = origin.some(Boolean) ? mat4.translation(origin) : mat4.IDENTITY;
      return { primitive: made, meshFromPrimitive, skinned: !!skin };
    });
  };

  // A file of bare meshes has nothing to place them, but is plainly meant to be seen.
  const uses: [GltfNode, number, mat4.Mat4][] =
    gltf.nodes.length > 0
      ? drawable.map((index) => [gltf.nodes[index], index, modelFromNode[index]])
      : gltf.meshes.map((_, mesh) => [{ mesh, children: [] }, -1, mat4.IDENTITY]);
  const madeByPose = new Map<string | number, Made[]>();
  const placements: Placement[] = [];
  let placed = 0;
  uses.forEach(([node, index, modelFromThis], done) => {
    if (node.mesh === undefined) return;
    context.progress(done / uses.length);
    const isPosed = node.skin !== undefined || node.weights || rig.morphs(index);
    const pose = isPosed ? JSON.stringify([node.mesh, node.skin, node.weights, rig.morphs(index) && index]) : node.mesh;
    if (!madeByPose.has(pose)) madeByPose.set(pose, makePrimitives(node, index, pick(gltf.meshes, node.mesh, 'mesh')));
    const made = madeByPose.get(pose)!;
    const instances = made.length > 0 ? instancesOf(node, accessors) : [];
    checkCount((placed += made.length * instances.length), MAX_PLACEMENTS, 'placed meshes');
    for (const [instance, nodeFromMesh] of instances.entries()) {
      const part = index < 0 ? node.mesh : partOfInstance(tree, index, instance);
      const modelFromMesh = followedBy(nodeFromMesh, modelFromThis);
      for (const { primitive, meshFromPrimitive, skinned } of made) {
        const modelFromPrimitive = skinned ? meshFromPrimitive : followedBy(meshFromPrimitive, modelFromMesh);
        if (!modelFromPrimitive.every(fitsSingle)) {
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
  const variants = readVariants(gltf, sources, indexOf);
  return { primitives, placements, variants, materials: [...materials.keys()], rig: rig.finish() };
}
