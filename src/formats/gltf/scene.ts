import { localOrigin } from '../../geometry/local-origin.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Material } from '../../geometry/material.ts';
import type { Primitive } from '../../geometry/mesh.ts';
import type { Placement } from '../../geometry/model.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkInflation, MAX_PLACEMENTS } from '../limits.ts';
import { finishPrimitive, plainMaterial } from '../mesh/primitive.ts';
import type { ReadContext } from '../reader.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import { instancesOf, walkNodes } from './nodes.ts';
import { shapeReader } from './primitives.ts';
import type { Gltf, GltfMaterial, GltfNode } from './schema.ts';
import { jointMatrices, skinShape } from './skin.ts';

export interface GltfScene {
  readonly primitives: Primitive[];
  readonly placements: Placement[];
  /** Those in use, in the order that primitives index them. */
  readonly materials: (GltfMaterial | Material)[];
}

/** A primitive of a mesh, made for one pose. */
interface Part {
  readonly primitive: number;
  readonly meshFromPrimitive: mat4.Mat4;
  /** Skinning puts it in model space, whatever its node's transform. */
  readonly skinned: boolean;
}

/** Flattens the scene to show. Skins and morphs are baked in the pose that the file has without its animations. */
export function placeScene(gltf: Gltf, accessors: Accessors, maxBytes: number, context: ReadContext): GltfScene {
  const { modelFromNode, shown } = walkNodes(gltf);
  const readShape = shapeReader(accessors);
  const primitives: Primitive[] = [];
  const materials = new Map<GltfMaterial | Material, number>();
  let madeBytes = 0;

  const makeParts = (node: GltfNode, mesh: Gltf['meshes'][number]): Part[] => {
    const joints =
      node.skin === undefined
        ? undefined
        : jointMatrices(pick(gltf.skins, node.skin, 'skin'), modelFromNode, accessors);
    return mesh.primitives.flatMap((source) => {
      if (!('POSITION' in source.attributes)) return [];
      const skinned = joints !== undefined && 'JOINTS_0' in source.attributes;
      const rest = readShape(source, node.weights ?? mesh.weights ?? []);
      const shape = skinned ? skinShape(rest, source, joints, accessors) : rest;
      const material =
        source.material === undefined ? plainMaterial(shape) : pick(gltf.materials, source.material, 'material');
      if (!materials.has(material)) materials.set(material, materials.size);
      const origin = localOrigin(shape.positions);
      const primitive = finishPrimitive({ ...shape, material: materials.get(material)! }, origin, context);
      if (!primitive) return [];
      // Any number of primitives can name the same accessors, and each gets a copy.
      checkInflation((madeBytes += primitive.positions.byteLength + primitive.indices.byteLength), maxBytes);
      return { primitive: primitives.push(primitive) - 1, meshFromPrimitive: mat4.translation(origin), skinned };
    });
  };

  // A file of bare meshes has nothing to place them, but is plainly meant to be seen.
  const uses: [GltfNode, mat4.Mat4][] =
    gltf.nodes.length > 0
      ? shown.map((index) => [gltf.nodes[index], modelFromNode[index]])
      : gltf.meshes.map((_, mesh) => [{ mesh, children: [] }, mat4.IDENTITY]);
  const partsByPose = new Map<string, Part[]>();
  const placements: Placement[] = [];
  uses.forEach(([node, modelFromThis], done) => {
    if (node.mesh === undefined) return;
    context.progress(done / uses.length);
    const pose = JSON.stringify([node.mesh, node.skin, node.weights]);
    if (!partsByPose.has(pose)) partsByPose.set(pose, makeParts(node, pick(gltf.meshes, node.mesh, 'mesh')));
    const parts = partsByPose.get(pose)!;
    const instances = parts.length > 0 ? instancesOf(node, accessors) : [];
    checkCount(placements.length + parts.length * instances.length, MAX_PLACEMENTS, 'placed meshes');
    for (const nodeFromMesh of instances) {
      const modelFromMesh = mat4.multiply(modelFromThis, nodeFromMesh);
      for (const { primitive, meshFromPrimitive, skinned } of parts) {
        const modelFromPrimitive = skinned ? meshFromPrimitive : mat4.multiply(modelFromMesh, meshFromPrimitive);
        if (!modelFromPrimitive.every((value) => Number.isFinite(Math.fround(value)))) {
          refuse('the transform of a node is not finite');
        }
        placements.push({ primitive, modelFromPrimitive });
      }
    }
  });
  return { primitives, placements, materials: [...materials.keys()] };
}
