/** From a scene that one of three.js's loaders has built, to our own meshes. No object of three.js gets past this folder. */
// oxlint-disable-next-line no-restricted-imports -- only the types of what the loaders return
import type { BufferGeometry, Mesh, Object3D, SkinnedMesh, Material as ThreeMaterial } from 'three';
import type { Attachment, Deformer, Joint } from '../../geometry/animation/rig.ts';
import type { Material } from '../../geometry/looks/material.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Placement } from '../../geometry/models/model.ts';
import { NO_PART, PartList, visitDepthFirst, type Part, type PartId } from '../../geometry/models/parts.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { refuse } from '../format-error.ts';
import { boundsByJoint, skinShape } from '../gltf/skin.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import { ImageList } from '../mesh/images.ts';
import { finishPrimitive } from '../mesh/primitive.ts';
import { MtlTextures } from '../obj/textures.ts';
import type { Meshes, ReadContext } from '../reader.ts';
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

/** A part for each shown object below the root, and for the root if it has a name or a mesh. */
function partsOf(root: Object3D): { parts: readonly Part[]; partOf: Map<Object3D, PartId> } {
  const [list, partOf] = [new PartList(), new Map<Object3D, PartId>()];
  const shown = (objects: readonly Object3D[]): Object3D[] => objects.filter(({ visible }) => visible);
  visitDepthFirst(
    shown([root]),
    ({ children }) => shown(children),
    (object, parent) => {
      if (object === root && !(root as Mesh).isMesh && !root.name) return NO_PART;
      partOf.set(object, list.add(object.name, parent, { modelFromPart: object.matrixWorld.elements }));
      return partOf.get(object)!;
    },
  );
  return { parts: list.finish(), partOf };
}

interface Made {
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

  const makePrimitives = async (mesh: Mesh, joints: Joint[] | undefined): Promise<Made[]> => {
    const all: Made[] = [];
    for (const { source, shape, influences } of shapesOf(mesh, joints?.length)) {
      const material = await materialOf(source, mesh.geometry);
      const posed = joints && influences ? skinShape(shape, influences, joints, modelFromNode) : shape;
      const origin = localOrigin(posed.positions);
      const colors = materials[material].baseColorTexture ? undefined : shape.colors;
      let kept: Uint32Array = new Uint32Array(0);
      const made = finishPrimitive({ ...posed, colors, material }, origin, context, (vertices) => (kept = vertices));
      if (!made) continue;
      const primitive = primitives.push(made) - 1;
      all.push({ primitive, meshFromPrimitive: mat4.translation(origin) });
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
    return all;
  };

  const madeByLook = new Map<string, Made[]>();
  const { parts, partOf } = partsOf(root);
  for (const [node, object] of objects.entries()) {
    context.progress(node / objects.length);
    const part = partOf.get(object);
    const mesh = object as SkinnedMesh;
    if (!mesh.isMesh || part === undefined) continue;
    const joints = jointsOf(mesh, nodeOf);
    const look = [mesh.geometry, mesh.material, joints && mesh]
      .flatMap((each) => each ?? [])
      .map(({ uuid }) => uuid)
      .join();
    if (!madeByLook.has(look)) madeByLook.set(look, await makePrimitives(mesh, joints));
    for (const { primitive, meshFromPrimitive } of madeByLook.get(look)!) {
      // Skinning puts it in model space, whatever its node's transform.
      const modelFromPrimitive = joints ? meshFromPrimitive : mat4.multiply(modelFromNode[node], meshFromPrimitive);
      if (!modelFromPrimitive.every((value) => Number.isFinite(Math.fround(value))))
        refuse('the transform of a node is not finite');
      if (!joints) attachments.push({ placement: placements.length, node, nodeFromPrimitive: meshFromPrimitive });
      checkCount(placements.push({ part, primitive, modelFromPrimitive }), MAX_PLACEMENTS, 'or more placed meshes');
    }
  }
  const rig = rigOf(nodeOf, partOf, clips, { attachments, deformers }, context);
  return { parts, primitives, placements, materials, images: images.images, rig };
}
