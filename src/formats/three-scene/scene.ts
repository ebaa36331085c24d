/** From a scene that one of three.js's loaders has built, to our own meshes. No object of three.js gets past this folder. */
// oxlint-disable-next-line no-restricted-imports -- only the types of what the loaders return
import type { BufferGeometry, Mesh, Object3D, SkinnedMesh, Material as ThreeMaterial } from 'three';
import { gather } from '../../geometry/maths/arrays.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Material } from '../../geometry/looks/material.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Placement } from '../../geometry/models/model.ts';
import { ONE_PART } from '../../geometry/models/parts.ts';
import type { Attachment, Deformer, Joint } from '../../geometry/animation/rig.ts';
import { refuse } from '../format-error.ts';
import { boundsByJoint, skinShape } from '../gltf/skin.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import { ImageList } from '../mesh/images.ts';
import { finishPrimitive } from '../mesh/primitive.ts';
import { MtlTextures } from '../obj/textures.ts';
import type { Meshes, ReadContext } from '../reader.ts';
import type { SourceFile } from '../source.ts';
import { toMaterial } from './materials.ts';
import { rigOf, type ObjectClip } from './rig.ts';
import { shapesOf } from './shapes.ts';

/** The walk over the hierarchy, parents first. It also gives hidden objects, since they may be the joints of shown ones. */
function objectsBelow(root: Object3D): Object3D[] {
  const objects = [root];
  for (const object of objects) for (const child of object.children) objects.push(child);
  return objects;
}

function jointsOf({ skeleton, bindMatrix }: SkinnedMesh, nodeOf: ReadonlyMap<Object3D, number>): Joint[] | undefined {
  if (!skeleton) return undefined;
  return Array.from(skeleton.bones, (bone, i) => ({
    node: nodeOf.get(bone) ?? refuse('a joint of its skeleton is missing'),
    nodeFromBind: mat4.multiply(skeleton.boneInverses[i].elements, bindMatrix.elements),
  }));
}

interface Part {
  readonly primitive: number;
  readonly meshFromPrimitive: mat4.Mat4;
}

/** Textures name their files as `materials.ts` describes, and are looked for from `file`. */
export async function meshesOf(
  root: Object3D,
  clips: readonly ObjectClip[],
  file: SourceFile,
  context: ReadContext,
): Promise<Meshes> {
  const objects = objectsBelow(root);
  const nodeOf = new Map(objects.map((object, node) => [object, node]));
  root.updateMatrixWorld(true);
  const modelFromNode = objects.map(({ matrixWorld }) => matrixWorld.elements);
  const [primitives, placements, attachments] = [[] as Primitive[], [] as Placement[], [] as Attachment[]];
  const [materials, deformers, images] = [[] as Material[], [] as Deformer[], new ImageList(context)];
  const textures = new MtlTextures(file, images, context);

  const materialByLook = new Map<string, number>();
  const materialOf = async (source: ThreeMaterial | undefined, { attributes }: BufferGeometry): Promise<number> => {
    const material = await toMaterial(source, attributes, textures);
    const look = JSON.stringify(material);
    if (!materialByLook.has(look)) materialByLook.set(look, materials.push(material) - 1);
    return materialByLook.get(look)!;
  };

  const makeParts = async (mesh: Mesh, joints: Joint[] | undefined): Promise<Part[]> => {
    const parts: Part[] = [];
    for (const { source, shape, influences } of shapesOf(mesh, joints?.length)) {
      const material = await materialOf(source, mesh.geometry);
      const posed = joints && influences ? skinShape(shape, influences, joints, modelFromNode) : shape;
      const origin = localOrigin(posed.positions);
      const colors = materials[material].baseColorTexture ? undefined : shape.colors;
      let kept: Uint32Array = new Uint32Array(0);
      const made = finishPrimitive({ ...posed, colors, material }, origin, context, (vertices) => (kept = vertices));
      if (!made) continue;
      const primitive = primitives.push(made) - 1;
      parts.push({ primitive, meshFromPrimitive: mat4.translation(origin) });
      if (!joints || !influences || clips.length === 0) continue;
      const positions = gather(shape.positions, 3, kept);
      const own = {
        perVertex: 4,
        joints: gather(influences.joints, 4, kept),
        weights: gather(influences.weights, 4, kept),
      };
      deformers.push({
        primitive,
        node: nodeOf.get(mesh)!,
        positions,
        normals: made.normals && shape.normals && gather(shape.normals, 3, kept),
        targets: [],
        influences: own,
        joints,
        jointBounds: boundsByJoint(positions, own, joints.length),
        origin,
      });
    }
    return parts;
  };

  const partsByLook = new Map<string, Part[]>();
  const hidden = new Set<Object3D | null>();
  for (const [node, object] of objects.entries()) {
    context.progress(node / objects.length);
    if (!object.visible || hidden.has(object.parent)) hidden.add(object);
    const mesh = object as SkinnedMesh;
    if (!mesh.isMesh || hidden.has(mesh)) continue;
    const joints = jointsOf(mesh, nodeOf);
    const look = [mesh.geometry, mesh.material, joints && mesh]
      .flatMap((each) => each ?? [])
      .map(({ uuid }) => uuid)
      .join();
    if (!partsByLook.has(look)) partsByLook.set(look, await makeParts(mesh, joints));
    for (const { primitive, meshFromPrimitive } of partsByLook.get(look)!) {
      // Skinning puts it in model space, whatever its node's transform.
      const modelFromPrimitive = joints ? meshFromPrimitive : mat4.multiply(modelFromNode[node], meshFromPrimitive);
      if (!modelFromPrimitive.every((value) => Number.isFinite(Math.fround(value))))
        refuse('the transform of a node is not finite');
      if (!joints) attachments.push({ placement: placements.length, node, nodeFromPrimitive: meshFromPrimitive });
      checkCount(placements.push({ part: 0, primitive, modelFromPrimitive }), MAX_PLACEMENTS, 'or more placed meshes');
    }
  }
  const rig = rigOf(nodeOf, clips, { attachments, deformers }, context);
  return { parts: ONE_PART, primitives, placements, materials, images: images.images, rig };
}
