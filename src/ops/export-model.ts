/** Exports with as much of a model's look as the format holds. */
import { writeGlbParts } from '../formats/gltf/write.ts';
import { GLTF_IMAGE_TYPES } from '../formats/gltf/write-material.ts';
import { gather } from '../formats/mesh/primitive.ts';
import { weldCorners } from '../formats/mesh/weld-corners.ts';
import type { MeshToWrite } from '../formats/mesh/writer.ts';
import * as mat4 from '../geometry/mat4.ts';
import type { EncodedImage } from '../geometry/material.ts';
import { mergeTriangles } from '../geometry/merge-triangles.ts';
import type { TriangleMesh } from '../geometry/mesh.ts';
import type { Model } from '../geometry/model.ts';
import { firstAtSamePosition } from '../geometry/topology.ts';
import { exportMesh, type ExportOptions, type MeshFormat } from './export-mesh.ts';
import { drawImage, vertexColors } from './vertex-colors.ts';

async function asGltfImage(image: EncodedImage): Promise<EncodedImage> {
  const drawn = GLTF_IMAGE_TYPES.includes(image.mimeType) ? undefined : await drawImage(image);
  if (!drawn) return image;
  const png = await drawn.canvas.convertToBlob();
  return { name: image.name, mimeType: png.type, bytes: new Uint8Array(await png.arrayBuffer()) };
}

/** Joins the vertices that only texture coordinates kept apart, so that a textured solid stays closed without them. */
function withoutSeams({ positions, indices }: TriangleMesh, colors: Uint8Array, untextured: Uint8Array): MeshToWrite {
  const words = new Uint32Array(untextured.buffer);
  const { vertexOfCorner: newFromOld, cornerOfVertex: oldFromNew } = weldCorners(
    firstAtSamePosition(positions),
    (a, b) => words[a] === words[b],
    new Uint32Array(words.length),
  );
  return {
    positions: gather(positions, 3, oldFromNew),
    indices: indices.map((vertex) => newFromOld[vertex]),
    colors: gather(colors, 4, oldFromNew) as Uint8Array<ArrayBuffer>,
  };
}

async function colored(model: Model, mesh: TriangleMesh): Promise<MeshToWrite> {
  const painted = await vertexColors(model);
  if (!painted) return mesh;
  const { colors, untextured } = painted;
  return untextured ? withoutSeams(mesh, colors, untextured) : { ...mesh, colors };
}

/** A GLB keeps everything but splats. The others hold the triangles as one mesh, with vertex colours unless it is STL. */
export async function exportModel(model: Model, format: MeshFormat, options: ExportOptions = {}): Promise<Blob> {
  const { transform = mat4.IDENTITY } = options;
  if (format === 'glb') {
    const parts = model.placements.map(({ primitive, modelFromPrimitive }) => ({
      shape: model.primitives[primitive],
      material: model.materials[model.primitives[primitive].material],
      transform: mat4.multiply(transform, modelFromPrimitive),
    }));
    return writeGlbParts(parts, await Promise.all(model.images.map(asGltfImage)));
  }
  const { mesh, origin } = mergeTriangles(model);
  return exportMesh(format === 'stl' ? mesh : await colored(model, mesh), format, {
    ...options,
    transform: mat4.multiply(transform, mat4.translation(origin)),
  });
}
