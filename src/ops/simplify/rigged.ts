/** A rigged or animated glTF is simplified within its own file, so that its skins, morphs and clips stay. */
import type { Accessor, GLTF } from '@gltf-transform/core';
import { Accessors } from '../../formats/gltf/accessors.ts';
import { readContainer } from '../../formats/gltf/container.ts';
import { decodeDraft, isStored, separateAccessors } from '../../formats/gltf/draft/arrays.ts';
import { decompress } from '../../formats/gltf/draft/draco.ts';
import type { Draft } from '../../formats/gltf/draft/draft.ts';
import { dropUnused, indicesIn, primitivesOf, USERS } from '../../formats/gltf/draft/indices.ts';
import { instancesOf, walkNodes } from '../../formats/gltf/nodes.ts';
import { shapeReader } from '../../formats/gltf/primitives.ts';
import { parseGltf } from '../../formats/gltf/parse.ts';
import type { GltfPrimitive } from '../../formats/gltf/schema.ts';
import { finishPrimitive } from '../../formats/mesh/primitive.ts';
import { SILENT } from '../../formats/reader.ts';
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

/** Gives each primitive new accessors with only the vertices that its part has kept, in all attributes and morphs. */
function storeParts(
  draft: Draft,
  decoded: Accessor[],
  parts: readonly (readonly [GLTF.IMeshPrimitive, MovingPrimitive])[],
): void {
  const accessors = draft.json.accessors!;
  const add = (accessor: GLTF.IAccessor, values: Accessor): number => {
    decoded.push(values);
    return accessors.push({ ...accessor, bufferView: 0 }) - 1;
  };
  for (const [primitive, { indices, origins }] of parts) {
    const corners = decoded[primitive.attributes.POSITION]
      .clone()
      .setType('SCALAR')
      .setNormalized(false)
      .setArray(indices);
    Object.assign(primitive, {
      mode: undefined,
      indices: add({ type: 'SCALAR', componentType: 5125, count: 0 }, corners),
    });
    for (const holder of [primitive.attributes, ...(primitive.targets ?? [])]) {
      for (const [name, index] of Object.entries(holder)) {
        const all = decoded[index];
        const kept = gather(all.getArray() as Float32Array<ArrayBuffer>, all.getElementSize(), origins!);
        holder[name] = add(accessors[index], all.clone().setArray(kept));
      }
    }
  }
  const used = new Set(indicesIn(USERS.accessors(draft.json)));
  separateAccessors(draft, decoded, (accessor, index) => used.has(index) && isStored(accessor));
  dropUnused(draft.json, 'accessors');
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
  const decoded = await decodeDraft(draft);
  const [gltf, accessors] = [parseGltf(json), new Accessors(decoded)];
  const readShape = shapeReader(accessors);

  const [owners, primitives]: [GLTF.IMeshPrimitive[], MovingPrimitive[]] = [[], []];
  const partsOfMeshes = gltf.meshes.map((mesh, meshIndex) =>
    mesh.primitives.flatMap((source, index) => {
      const shape = 'POSITION' in source.attributes ? readShape(source, []) : undefined;
      let origins: Uint32Array = new Uint32Array(0);
      const part =
        shape?.kind === 'triangles' &&
        finishPrimitive({ ...shape, material: 0 }, [0, 0, 0], SILENT, (kept) => (origins = kept));
      if (!part) return [];
      const motion = gather(motionOf(source, accessors, bounds.longestSide(part.bounds)), MOTION_WIDTH, origins);
      owners.push(json.meshes![meshIndex].primitives[index]);
      return primitives.push({ ...part, origins, motion }) - 1;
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
      storeParts(
        draft,
        decoded,
        owners.map((owner, index) => [owner, simplified[index]]),
      );
      return finish([{ json, source: draft }]);
    },
  };
}
