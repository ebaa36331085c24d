/** A large glTF in stages: few triangles with small textures, then all triangles, and then the full textures. */
import type { GLTF } from '@gltf-transform/core';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { byteString, readBytes } from '../../formats/bytes/read.ts';
import { decompress } from '../../formats/gltf/draft/draco.ts';
import { layOut, pictureOf, type Draft } from '../../formats/gltf/draft/draft.ts';
import { undeclareUnused } from '../../formats/gltf/draft/extensions.ts';
import { DRACO, dropUnused, primitivesOf } from '../../formats/gltf/draft/indices.ts';
import { compressWithMeshopt } from '../../formats/gltf/draft/meshopt.ts';
import { DraftMeshes, type StoredPrimitive } from '../../formats/gltf/draft/meshes.ts';
import { glbOf } from '../../formats/gltf/container.ts';
import type { AssetFiles } from '../../formats/source.ts';
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { dropForeign } from '../gltf-export/foreign.ts';
import { openSource } from '../gltf-export/open-source.ts';
import { lightenPictures } from '../gltf-export/pictures.ts';
import type { ViewerAsset } from './viewer-asset.ts';

type Staged = Pick<ViewerAsset, 'files' | 'stages'>;

/** Geometry or textures of fewer bytes arrive in a moment anyway. */
const LEAST_STAGED_BYTES = 1e6;
/** The first stage has at most so many triangles, segments and points, and at most this share of them. */
const [COARSE_ELEMENTS, COARSE_SHARE] = [40_000, 1 / 8];
/** A primitive with so few keeps them all. */
const FEWEST_ELEMENTS = 32;
/** As a share of a primitive's size. */
const COARSE_ERROR = 0.02;
const SMALL_TEXTURE_PX = 64;
/** A larger picture is a file of its own, which stages can share. */
const MOST_EMBEDDED_BYTES = 32_000;
const GEOMETRY_FILE = 'geometry.bin';
const CORNERS = { points: 1, lines: 2, triangles: 3 } as const;
const MODES = { points: 0, lines: 1, triangles: undefined } as const;

const elementsOf = ({ kind, indices, positions }: StoredPrimitive): number =>
  kind === 'points' ? positions.length / 3 : indices.length / CORNERS[kind];

/** The corners of about `wanted` elements that stand for all. */
function fewer(primitive: StoredPrimitive, wanted: number): Uint32Array {
  const [{ kind, indices, positions }, count] = [primitive, elementsOf(primitive)];
  const evenly = sequence(wanted).map((i) => Math.floor((i * count) / wanted));
  if (kind !== 'triangles') return kind === 'points' ? evenly : gather(indices, 2, evenly);
  const [careful] = MeshoptSimplifier.simplify(indices, positions, 3, 3 * wanted, COARSE_ERROR, ['Permissive']);
  if (careful.length <= 6 * wanted) return careful.length > 0 ? careful : indices.slice(0, 3);
  // Loose triangles, such as leaves, have no edges to collapse.
  const [sloppy] = MeshoptSimplifier.simplifySloppy(indices, positions, 3, null, 3 * wanted, 1);
  return sloppy.length > 0 ? sloppy : gather(indices, 3, evenly);
}

/** The vertices that stay keep their attributes, so skins and morphs still work. */
async function simplify(draft: Draft): Promise<void> {
  await Promise.all([decompress(draft), MeshoptSimplifier.ready]);
  const meshes = await DraftMeshes.of(draft);
  const shapes = meshes.gltf.meshes.flatMap(({ primitives }) => primitives.map((primitive) => meshes.read(primitive)));
  const total = shapes.reduce((sum, shape) => sum + (shape ? elementsOf(shape) : 0), 0);
  const share = Math.min(COARSE_SHARE, COARSE_ELEMENTS / total);
  primitivesOf(draft.json).forEach((primitive, at) => {
    // Tessera works tangents out as it draws.
    delete primitive.attributes.TANGENT;
    const shape = shapes[at];
    const wanted = shape ? Math.max(FEWEST_ELEMENTS, Math.round(share * elementsOf(shape))) : 0;
    if (!shape || wanted >= elementsOf(shape)) return;
    const placeOf = new Map<number, number>();
    const indices = Uint32Array.from(
      fewer(shape, wanted),
      (vertex) => placeOf.get(vertex) ?? placeOf.set(vertex, placeOf.size).size - 1,
    );
    const origins = Uint32Array.from(placeOf.keys(), (vertex) => shape.origins[vertex]);
    Object.assign(primitive, meshes.withTriangles(primitive, indices, origins), { mode: MODES[shape.kind] });
  });
  meshes.dropReplaced();
  await compressWithMeshopt(draft);
}

/** The entry, and then its other files. Models that are not one file have the same geometry, and share its file. */
async function filesOf(draft: Draft, name: string, isOneFile: boolean): Promise<SourceFile[]> {
  const { json } = draft;
  const pictures: SourceFile[] = [];
  for (const [index, image] of (json.images ?? []).entries()) {
    const blob = image.bufferView === undefined ? undefined : pictureOf(image, draft);
    if (!blob || (isOneFile && blob.size <= MOST_EMBEDDED_BYTES)) continue;
    const path = `${name}-${index}.${image.mimeType!.split('/')[1]}`;
    const isSmall = blob.size <= MOST_EMBEDDED_BYTES;
    if (!isSmall) pictures.push({ path, blob });
    Object.assign(image, {
      bufferView: undefined,
      uri: isSmall ? `data:${image.mimeType};base64,${btoa(byteString(await readBytes(blob)))}` : path,
    } satisfies GLTF.IImage);
  }
  dropUnused(json, 'bufferViews');
  delete json.buffers;
  undeclareUnused(json, [DRACO, 'EXT_meshopt_compression', 'KHR_meshopt_compression']);
  const binary = layOut(draft);
  if (isOneFile) return [{ path: `${name}.glb`, blob: glbOf(json, binary) }, ...pictures];
  (json as GLTF.IGLTF).buffers![0].uri = GEOMETRY_FILE;
  return [
    { path: `${name}.gltf`, blob: new Blob([JSON.stringify(json)]) },
    { path: GEOMETRY_FILE, blob: binary },
    ...pictures,
  ];
}

/** Returns undefined if the glTF is small. */
export async function inStages(gltf: AssetFiles): Promise<Staged | undefined> {
  const totalBytes = gltf.files.reduce((sum, { blob }) => sum + blob.size, 0);
  if (totalBytes < LEAST_STAGED_BYTES) return undefined;
  const [whole] = await openSource(gltf);
  dropForeign(whole.json);
  const textureBytes = (whole.json.images ?? []).reduce((sum, image) => sum + (pictureOf(image, whole)?.size ?? 0), 0);
  const [hasMuchTexture, hasMuchGeometry] = [textureBytes, totalBytes - textureBytes].map(
    (bytes) => bytes >= LEAST_STAGED_BYTES,
  );
  if (!hasMuchTexture && !hasMuchGeometry) return undefined;

  const plain = copyOf(whole);
  await lightenPictures(plain, { maxTextureSide: SMALL_TEXTURE_PX }, undefined);
  const stages: SourceFile[][] = [];
  if (hasMuchGeometry) {
    const coarse = copyOf(plain);
    await simplify(coarse);
    const files = await filesOf(coarse, 'tessera-coarse', true);
    // Thousands of small parts, or geometry that was compressed, may get no smaller.
    if (files[0].blob.size < (2 / 3) * (totalBytes - textureBytes)) stages.push(files);
  }
  if (hasMuchTexture) stages.push(await filesOf(plain, 'plain', false));
  if (stages.length === 0) return undefined;
  const all = [...(hasMuchTexture ? await filesOf(whole, 'model', false) : gltf.files), ...stages.flat()];
  return {
    files: [...new Map(all.map((file) => [file.path, file])).values()],
    stages: stages.map((files) => ({ entry: files[0].path, files: files.map(({ path }) => path) })),
  };
}

function copyOf({ json, data }: Draft): Draft {
  const copy = structuredClone(json);
  return { json: copy, data: new Map(copy.bufferViews?.map((view, at) => [view, data.get(json.bufferViews![at])!])) };
}
