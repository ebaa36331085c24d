/** A PLY that is a mesh, lines or a point cloud. */
import type { Material } from '../../geometry/looks/material.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { Growable } from '../bytes/growable.ts';
import { ImageList, plainTextureUse } from '../mesh/images.ts';
import { checkIndices, placeOnce, plainMaterial, WHITE_MATERIAL, type Shape } from '../mesh/primitive.ts';
import { triangleVertices, triangulate } from '../mesh/triangulate.ts';
import { weldCorners } from '../mesh/weld-corners.ts';
import { stepOf, type Meshes, type ReadContext } from '../reader.ts';
import { PlyBody } from './body.ts';
import { textureFiles, type PlyElement, type PlyHeader } from './header.ts';
import { readEdges, readFaces, readStrips, readVertices, type PlyFaces, type PlyVertices } from './mesh-elements.ts';

type TexturedShape = Shape & { readonly texture?: number };

function faceOfEachCorner({ sizes, cornerVertices }: PlyFaces): Uint32Array {
  const faces = new Uint32Array(cornerVertices.length);
  for (let face = 0, at = 0; face < sizes.length; at += sizes[face++]) faces.fill(face, at, at + sizes[face]);
  return faces;
}

/** Moves what is given per face or per corner onto vertices, splitting those whose corners disagree. */
function splitVertices(vertices: PlyVertices, faces: PlyFaces, corners: Uint32Array, faceOf: Uint32Array): Shape {
  const { cornerVertices, cornerUvs: uvs } = faces;
  const colors = vertices.colors ? undefined : faces.colors;
  const packed = colors && new Uint32Array(colors.buffer);
  const alike = (a: number, b: number): boolean =>
    (!uvs || (uvs[2 * a] === uvs[2 * b] && uvs[2 * a + 1] === uvs[2 * b + 1])) &&
    (!packed || packed[faceOf[a]] === packed[faceOf[b]]);
  const { vertexOfCorner, cornerOfVertex } = weldCorners(
    cornerVertices,
    alike,
    new Uint32Array(vertices.positions.length / 3),
  );
  const sources = gather(cornerVertices, 1, cornerOfVertex);
  return {
    kind: 'triangles',
    indices: gather(vertexOfCorner, 1, corners),
    positions: gather(vertices.positions, 3, sources),
    normals: vertices.normals && gather(vertices.normals, 3, sources),
    uvs: uvs ? [gather(uvs, 2, cornerOfVertex)] : vertices.uvs?.map((set) => gather(set, 2, sources)),
    colors: colors
      ? gather(colors, 4, gather(faceOf, 1, cornerOfVertex))
      : vertices.colors && gather(vertices.colors, 4, sources),
  };
}

function facesToShapes(vertices: PlyVertices, faces: PlyFaces, textureCount: number): TexturedShape[] {
  checkIndices(faces.cornerVertices, vertices.positions.length / 3);
  const polygons = [vertices.positions, faces.cornerVertices, faces.sizes] as const;
  if (!faces.cornerUvs && !faces.colors && !faces.textures) {
    return [{ kind: 'triangles', ...vertices, indices: triangleVertices(...polygons) }];
  }
  const corners = triangulate(...polygons);
  const faceOf = faceOfEachCorner(faces);
  const shape = splitVertices(vertices, faces, corners, faceOf);
  const { textures } = faces;
  if (!textures) return [shape];
  const indicesByTexture = new Map<number, Growable<Uint32Array<ArrayBuffer>>>();
  shape.indices?.forEach((vertex, i) => {
    const texture = Math.min(textureCount, textures[faceOf[corners[i]]]);
    if (!indicesByTexture.has(texture)) indicesByTexture.set(texture, new Growable(Uint32Array));
    indicesByTexture.get(texture)!.push(vertex);
  });
  return Array.from(indicesByTexture, ([texture, { values }]) => ({ ...shape, indices: values, texture }));
}

export async function readMeshPly(
  file: SourceFile,
  header: PlyHeader,
  vertex: PlyElement,
  context: ReadContext,
): Promise<Meshes> {
  const body = new PlyBody(file.blob, header, stepOf(context, 0, 0.8));
  const paths = textureFiles(header);
  // Faces may come before the vertices that they need.
  const pending: (() => TexturedShape[])[] = [];
  let vertices: PlyVertices = { positions: new Float32Array(0) };
  for (const element of header.elements.filter(({ count }) => count > 0)) {
    if (element === vertex) vertices = await readVertices(body, element);
    else if (element.name === 'face') {
      const faces = await readFaces(body, element);
      pending.push(() => facesToShapes(vertices, faces, paths.length));
    } else if (element.name === 'tristrips' || element.name === 'edge') {
      const [kind, read] =
        element.name === 'edge' ? (['lines', readEdges] as const) : (['triangles', readStrips] as const);
      const indices = await read(body, element);
      pending.push(() => [{ kind, ...vertices, indices }]);
    }
  }
  const shapes = pending.flatMap((make) => make()).filter(({ indices }) => indices?.length);
  if (shapes.length === 0) shapes.push({ kind: 'points', ...vertices });

  const images = new ImageList(context);
  const materials: Material[] = [];
  for (const { texture = 0, ...shape } of shapes) {
    const image = shape.uvs && texture < paths.length ? await images.addSideFile(file, paths[texture]) : undefined;
    materials.push(
      image === undefined ? plainMaterial(shape) : { ...WHITE_MATERIAL, baseColorTexture: plainTextureUse(image) },
    );
  }
  // MeshLab shows a texture instead of the colours beside it, which are often a stand-in grey.
  const raws = shapes.map((shape, material) => ({
    ...shape,
    colors: materials[material].baseColorTexture ? undefined : shape.colors,
    material,
  }));
  return placeOnce(raws, { materials, images: images.images }, context);
}
