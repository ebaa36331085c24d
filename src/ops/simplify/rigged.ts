/** A rigged or animated glTF is simplified within its own file, so that its skins, morphs and clips stay. */
import type { GLTF } from '@gltf-transform/core';
import type { Accessors } from '../../formats/gltf/accessors.ts';
import { readContainer } from '../../formats/gltf/container.ts';
import { decompress } from '../../formats/gltf/draft/draco.ts';
import { primitivesOf } from '../../formats/gltf/draft/indices.ts';
import { DraftMeshes } from '../../formats/gltf/draft/meshes.ts';
import { instancesOf, walkNodes } from '../../formats/gltf/nodes.ts';
import type { GltfPrimitive } from '../../formats/gltf/schema.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { EMPTY_MODEL, type Model, type Placement } from '../../geometry/models/model.ts';
import { finish, withoutSplats } from '../gltf-export/export-gltf.ts';
import { dropForeign } from '../gltf-export/foreign.ts';
import { openSource } from '../gltf-export/open-source.ts';
import { unpack } from '../model-files.ts';
import { MOTION_WIDTH, type MovingPrimitive } from './pieces.ts';

/** Spread evenly between -1 and 1, and different for each index. */
const scattered = (index: number): number => 2 * (((index + 1) * 0.618033988749895) % 1) - 1;

/**
 * Three numbers for a vertex's joints and three for its morphs, which differ where vertices move apart. A mesh can have
 * far more joints and morphs than the simplifier has attributes.
 */
function motionOf({ attributes, targets }: GltfPrimitive, accessors: Accessors, size: number): Float32Array {
  const count = accessors.count(attributes.POSITION);
  const motion = new Float32Array(MOTION_WIDTH * count);
  for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    const [joints, weights] = ['JOINTS', 'WEIGHTS'].map((name) =>
      accessors.floats(attributes[`${name}_${set}`], 4, count),
    );
    weights.forEach((weight, at) => {
      for (let axis = 0; axis < 3; axis++)
        motion[MOTION_WIDTH * (at >> 2) + axis] += 0.25 * weight * scattered(3 * joints[at] + axis);
    });
  }
  targets.forEach(({ POSITION: shifts }, target) => {
    const factor = (1 + 0.5 * scattered(target)) / (size || 1);
    if (shifts === undefined) return;
    accessors.floats(shifts, 3, count).forEach((shift, at) => {
      motion[MOTION_WIDTH * Math.floor(at / 3) + 3 + (at % 3)] += factor * shift;
    });
  });
  return motion;
}

async function isRiggedGltf(asset: AssetFiles): Promise<boolean> {
  const { models } = await unpack(asset);
  if (models.length !== 1 || models[0].format !== 'gltf') return false;
  const json = (await readContainer(models[0].entry.blob)).json as GLTF.IGLTF;
  return !!(json.skins?.length || json.animations?.length) || primitivesOf(json).some(({ targets }) => targets?.length);
}

export interface RiggedGltf {
  /** Its triangles as they are stored, before any pose. */
  readonly model: Model;
  /** The file with these in place of the model's primitives. It may be called once. */
  write(primitives: readonly MovingPrimitive[]): Blob;
}

/** Returns undefined unless the asset is one glTF with a skin, a morph or a clip. */
export async function openRigged(asset: AssetFiles): Promise<RiggedGltf | undefined> {
  if (!(await isRiggedGltf(asset))) return undefined;
  const [draft] = await openSource(asset);
  const { json } = draft;
  dropForeign(json);
  withoutSplats(draft);
  await decompress(draft);
  const meshes = await DraftMeshes.of(draft);
  const { gltf, accessors } = meshes;

  const [owners, primitives]: [GLTF.IMeshPrimitive[], MovingPrimitive[]] = [[], []];
  const partsOfMeshes = gltf.meshes.map((mesh, meshIndex) =>
    mesh.primitives.flatMap((source, index) => {
      const part = meshes.read(source);
      if (part?.kind !== 'triangles') return [];
      const motion = gather(motionOf(source, accessors, bounds.longestSide(part.bounds)), MOTION_WIDTH, part.origins);
      owners.push(json.meshes![meshIndex].primitives[index]);
      return primitives.push({ ...part, motion }) - 1;
    }),
  );
  const { shown, modelFromNode } = walkNodes(gltf);
  const placements = shown.flatMap((node) =>
    instancesOf(gltf.nodes[node], accessors).flatMap((instance) =>
      (partsOfMeshes[gltf.nodes[node].mesh ?? -1] ?? []).map((primitive): Placement => ({
        part: 0,
        primitive,
        modelFromPrimitive: mat4.multiply(modelFromNode[node], instance),
      })),
    ),
  );
  return {
    model: { ...EMPTY_MODEL, primitives, placements },
    write(simplified) {
      for (const [index, owner] of owners.entries())
        Object.assign(owner, meshes.withTriangles(owner, simplified[index].indices, simplified[index].origins!));
      meshes.dropReplaced();
      return finish([{ json, source: draft }]);
    },
  };
}
