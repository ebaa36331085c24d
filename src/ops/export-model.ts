/** Exports with as much of a model's look as the format holds. */
import pLimit from 'p-limit';
import type { BodyToWrite } from '../formats/3mf/write.ts';
import { writeGlbParts } from '../formats/gltf/write.ts';
import { GLTF_IMAGE_TYPES } from '../formats/gltf/write-material.ts';
import { weldCorners } from '../formats/mesh/weld-corners.ts';
import type { MeshToWrite } from '../formats/mesh/writer.ts';
import { withoutMetadata } from '../formats/picture/without-metadata.ts';
import { gather } from '../geometry/maths/arrays.ts';
import { splitBodies } from '../geometry/meshes/bodies.ts';
import { joinModels } from '../geometry/models/join-models.ts';
import { placedLight, type Light } from '../geometry/looks/light.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { forMovedModel, type EncodedImage } from '../geometry/looks/material.ts';
import { mergeKind } from '../geometry/meshes/merge-triangles.ts';
import { movedModel, type Model } from '../geometry/models/model.ts';
import { withoutEmptyParts } from '../geometry/models/renumber-parts.ts';
import { firstAtSamePosition } from '../geometry/meshes/topology.ts';
import type { MeshFormat } from './export-formats.ts';
import { writtenKind } from './export-losses.ts';
import { exportMesh, placeMesh, type ExportOptions } from './export-mesh.ts';
import { drawImage, vertexColors } from './vertex-colors.ts';

/** Each may be decoded onto a canvas of hundreds of megabytes. */
const IMAGES_AT_ONCE = 4;

export async function asGltfImage(image: EncodedImage): Promise<EncodedImage> {
  const drawn = GLTF_IMAGE_TYPES.includes(image.mimeType) ? undefined : await drawImage(image);
  if (!drawn) return { ...image, bytes: await withoutMetadata(image.bytes) };
  const png = await drawn.canvas.convertToBlob();
  return { name: image.name, mimeType: png.type, bytes: new Uint8Array(await png.arrayBuffer()) };
}

/** Joins the vertices that only texture coordinates kept apart, so that a textured solid stays closed without them. */
export function joinSeams(
  positions: Float32Array<ArrayBuffer>,
  colors?: Uint8Array,
  untextured?: Uint8Array,
): Pick<MeshToWrite, 'positions' | 'colors'> & { positionOf: Uint32Array } {
  const words = untextured && new Uint32Array(untextured.buffer);
  const { vertexOfCorner: positionOf, cornerOfVertex: oldFromNew } = weldCorners(
    firstAtSamePosition(positions),
    (a, b) => words?.[a] === words?.[b],
    new Uint32Array(positions.length / 3),
  );
  return {
    positions: gather(positions, 3, oldFromNew),
    colors: colors && (gather(colors, 4, oldFromNew) as Uint8Array<ArrayBuffer>),
    positionOf,
  };
}

async function colored(model: Model, mesh: MeshToWrite): Promise<MeshToWrite> {
  const painted = await vertexColors(model, mesh.kind);
  if (!painted) return mesh;
  const { colors, untextured } = painted;
  if (!untextured) return { ...mesh, colors };
  const { positionOf, ...joined } = joinSeams(mesh.positions, colors, untextured);
  return { ...mesh, ...joined, indices: mesh.indices.map((vertex) => positionOf[vertex]) };
}

export interface NamedModel {
  readonly name?: string;
  readonly model: Model;
  readonly transform: mat4.Mat4;
}

/** Everything of the models but their splats, at rest, with a node for each part. Those are read back with the same ids. */
export async function modelsAsGlb(
  models: readonly Omit<NamedModel, 'name'>[],
  lights: readonly Light[] = [],
): Promise<Blob> {
  const { parts, primitives, placements, materials, images } = joinModels(
    models.map(({ model, transform }) => ({
      ...movedModel(model, transform),
      materials: model.materials.map((each) => forMovedModel(each, transform)),
    })),
  );
  const nodes = parts.map(({ modelFromPart, ...part }) => ({ ...part, transform: modelFromPart }));
  const placed = placements.map(({ part, primitive, modelFromPrimitive }) => ({
    shape: primitives[primitive],
    material: materials[primitives[primitive].material],
    transform: modelFromPrimitive,
    node: part,
  }));
  const own = models.flatMap(({ model, transform }) =>
    (model.lights ?? []).map((light) => placedLight(light, transform)),
  );
  return writeGlbParts(placed, await pLimit(IMAGES_AT_ONCE).map(images, asGltfImage), [...lights, ...own], nodes);
}

async function bodiesAs3mf(model: Model, options: ExportOptions): Promise<Blob> {
  const { transform = mat4.IDENTITY } = options;
  const bodies: BodyToWrite[] = [];
  for (const { body, model: own } of splitBodies(model)) {
    const { mesh, origin } = mergeKind(own, 'triangles');
    bodies.push({ body, ...placeMesh(await colored(own, mesh), mat4.multiply(transform, mat4.translation(origin))) });
  }
  return (await import('../formats/3mf/write.ts')).write3mf(bodies, options);
}

/** A GLB keeps everything but splats, and a 3MF its bodies. The others hold one mesh. All but STL have colours. */
export async function exportModel(model: Model, format: MeshFormat, options: ExportOptions = {}): Promise<Blob> {
  const { transform = mat4.IDENTITY } = options;
  if (format === 'glb') return modelsAsGlb([{ model: withoutEmptyParts(model), transform }]);
  const kind = writtenKind([model]);
  if (format === '3mf' && kind === 'triangles') return bodiesAs3mf(model, options);
  const merged = mergeKind(model, kind);
  const mesh = { ...merged.mesh, kind };
  return exportMesh(format === 'stl' ? mesh : await colored(model, mesh), format, {
    ...options,
    transform: mat4.multiply(transform, mat4.translation(merged.origin)),
  });
}
