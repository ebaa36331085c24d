import type { Material } from '../../geometry/looks/material.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { asPlainText } from '../bytes/encoding.ts';
import { quote } from '../format-error.ts';
import { colorBytes, fullScaleOf } from '../mesh/colors.ts';
import { ImageList } from '../mesh/images.ts';
import { placeOnce, plainMaterial, type RawPrimitive, type Shape } from '../mesh/primitive.ts';
import { triangleVertices, triangulate } from '../mesh/triangulate.ts';
import { weldCorners } from '../mesh/weld-corners.ts';
import { provenanceOfComments } from '../provenance/comments.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { parseMtl, toMaterial, type MtlMaterial } from './mtl.ts';
import { ObjParser, type ObjGroup } from './parse.ts';
import { MtlTextures } from './textures.ts';

type Vertices = Pick<Shape, 'positions' | 'colors'>;

/** What exporters call the material of faces that have none. */
const NO_MATERIAL = /^(|none|default|\(null\))$/i;

function triangles(obj: ObjParser, group: ObjGroup, vertices: Vertices, scratch: Uint32Array): Shape {
  const positionOf = group.cornerVertices.values;
  const polygons = [vertices.positions, positionOf, group.faceSizes.values] as const;
  const hasUvs = group.cornerUvs.length > 0 && obj.uvs.count > 0;
  const hasNormals = group.cornerNormals.length > 0 && obj.normals.count > 0;
  if (!hasUvs && !hasNormals) return { kind: 'triangles', ...vertices, indices: triangleVertices(...polygons) };

  if (hasUvs) group.cornerUvs.padTo(positionOf.length);
  if (hasNormals) group.cornerNormals.padTo(positionOf.length);
  const [uvOf, normalOf] = [group.cornerUvs.values, group.cornerNormals.values];
  const alike = (a: number, b: number): boolean =>
    (!hasUvs || uvOf[a] === uvOf[b]) && (!hasNormals || normalOf[a] === normalOf[b]);
  const { vertexOfCorner, cornerOfVertex } = weldCorners(positionOf, alike, scratch);
  const sources = gather(positionOf, 1, cornerOfVertex);
  return {
    kind: 'triangles',
    indices: gather(vertexOfCorner, 1, triangulate(...polygons)),
    positions: gather(vertices.positions, 3, sources),
    colors: vertices.colors && gather(vertices.colors, 4, sources),
    uvs: hasUvs ? [gather(obj.uvs.values, 2, gather(uvOf, 1, cornerOfVertex))] : undefined,
    normals: hasNormals ? gather(obj.normals.values, 3, gather(normalOf, 1, cornerOfVertex)) : undefined,
  };
}

function shapesOf(obj: ObjParser, group: ObjGroup, vertices: Vertices, scratch: Uint32Array): Shape[] {
  const shapes: Shape[] = [
    triangles(obj, group, vertices, scratch),
    { kind: 'lines', ...vertices, indices: group.segmentEnds.values },
    { kind: 'points', ...vertices, indices: group.points.values },
  ];
  return shapes.filter(({ indices }) => indices?.length);
}

function vertexColors({ colors, polypaint, positions }: ObjParser): Uint8Array | undefined {
  if (colors.length === 0 && polypaint.isEmpty) return undefined;
  colors.padTo(positions.length, NaN);
  const fullScale = fullScaleOf(colors.values);
  polypaint.paint(colors.values, fullScale);
  return colorBytes(colors.values, fullScale);
}

function hasColors({ colors }: ObjParser, { cornerVertices, segmentEnds, points }: ObjGroup): boolean {
  const rgb = colors.values;
  const isColored = (vertex: number): boolean => !Number.isNaN(rgb[3 * vertex]);
  return rgb.length > 0 && [cornerVertices, segmentEnds, points].some(({ values }) => values.some(isColored));
}

/**
 * A colour map, vertex colours and `Kd` each give the whole colour, so the first that a shape has is shown alone.
 * Photogrammetry tools write the same photos' colours both as a map and on the vertices.
 */
function dressed(shape: Shape, own: MtlMaterial | undefined): { shape: Shape; material: Material } {
  if (!own) return { shape, material: plainMaterial(shape) };
  const { material, hasColorMap } = own;
  if (!shape.colors) return { shape, material };
  if (hasColorMap && shape.uvs) return { shape: { ...shape, colors: undefined }, material };
  const baseColorTexture = shape.uvs && material.baseColorTexture;
  return { shape, material: { ...material, baseColor: [1, 1, 1, material.baseColor[3]], baseColorTexture } };
}

/** Only the materials in use are made, so that no other's textures are read. */
async function readMaterials(
  file: SourceFile,
  obj: ObjParser,
  images: ImageList,
  context: ReadContext,
): Promise<Map<string, MtlMaterial>> {
  const materials = new Map<string, MtlMaterial>();
  let librariesRead = 0;
  for (const path of obj.libraries) {
    const library = context.files.find(file, { path, searchAllFolders: true });
    if (!library) {
      context.warn(`The material file ${quote(path)} is missing.`);
      continue;
    }
    librariesRead++;
    const textures = new MtlTextures(library, images, context);
    const definitions = await parseMtl(library.blob);
    for (const [name, statements] of definitions) {
      // Photogrammetry tools may define one material and never say "usemtl".
      const usedAs = definitions.size === 1 && obj.groups.size === 1 ? '' : name;
      if (!obj.groups.has(usedAs) || materials.has(usedAs)) continue;
      materials.set(usedAs, await toMaterial(name, statements, textures));
    }
  }
  for (const name of librariesRead > 0 && librariesRead === obj.libraries.size ? obj.groups.keys() : []) {
    if (materials.has(name) || NO_MATERIAL.test(name)) continue;
    context.warn(`The material ${quote(name)} is not in the material file.`);
  }
  return materials;
}

export async function readObj(file: SourceFile, context: ReadContext): Promise<Contents> {
  const obj = new ObjParser(await asPlainText(file.blob), stepOf(context, 0, 0.8));
  await obj.parse();
  const images = new ImageList(context);
  const named = await readMaterials(file, obj, images, context);

  const vertices = { positions: obj.positions.values, colors: vertexColors(obj) };

  const materials = new Map<Material, number>();
  const raws: RawPrimitive[] = [];
  const add = (given: Shape, own?: MtlMaterial): void => {
    const { shape, material } = dressed(given, own);
    if (!materials.has(material)) materials.set(material, materials.size);
    raws.push({ ...shape, material: materials.get(material)! });
  };
  const scratch = new Uint32Array(obj.positions.count);
  const { parts, partOf } = obj.parts.finish();
  for (const [name, group] of obj.groups) {
    const own = hasColors(obj, group) ? vertices : { positions: vertices.positions };
    for (const shape of shapesOf(obj, group, own, scratch)) {
      const runs = group.runs[shape.kind].map(({ part, first }) => ({ part: partOf[part], first }));
      add({ ...shape, runs }, named.get(name));
    }
  }
  if (raws.length === 0) {
    // Bare vertices are a point cloud, whose normals go with them by position in the file.
    const normals = obj.normals.count === obj.positions.count ? obj.normals.values.subarray(3) : undefined;
    add({ kind: 'points', ...vertices, normals });
  }
  context.progress(0.9);
  return {
    meshes: placeOnce(raws, { parts, materials: [...materials.keys()], images: images.images }, context),
    provenance: provenanceOfComments(obj.comments),
    upAxis: '+y',
  };
}
