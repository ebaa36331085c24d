/** Objects as an OBJ with their names and groups, and with either an MTL and its pictures, or vertex colours. */
import type { Teamwork } from '../formats/mesh/writer.ts';
import { leadingTexture, writeMtl, type WrittenMtl } from '../formats/obj/write-mtl.ts';
import { writeObj, type ObjPart } from '../formats/obj/write.ts';
import type { TextureUse } from '../geometry/looks/material.ts';
import { mergeKind } from '../geometry/meshes/merge-triangles.ts';
import type { Primitive } from '../geometry/meshes/mesh.ts';
import { pairTriangles } from '../geometry/meshes/quad-mesh.ts';
import { transformNormals } from '../geometry/meshes/transform-normals.ts';
import type { Model } from '../geometry/models/model.ts';
import type { PartId } from '../geometry/models/parts.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { hasMaterials, writtenKind } from './export-losses.ts';
import { joinSeams, type NamedModel } from './export-model.ts';
import { vertexColors } from './vertex-colors.ts';

export interface ObjOptions extends Teamwork {
  readonly quads?: boolean;
  /** With it, materials go into files that are named after `stem`, and that must lie beside the OBJ. */
  readonly sideFiles?: { readonly stem: string; add(files: readonly SourceFile[]): void };
}

function uvsOf({ uvs = [] }: Primitive, use: TextureUse | undefined): Float32Array | undefined {
  const [a, b, c, d, e, f] = use?.transform ?? [1, 0, 0, 1, 0, 0];
  return (uvs[use?.uvSet ?? 0] ?? uvs[0])?.map((value, at, all) =>
    at % 2 === 0 ? a * value + c * all[at + 1] + e : 1 - (b * all[at - 1] + d * value + f),
  );
}

/** Groups of one name are one group, so parts that share a name within an object are numbered. */
function groupNamer({ parts }: Model): (part: PartId, owner: NamedModel) => string {
  const [names, taken] = [new Map<PartId, string>(), new Map<NamedModel, Map<string, number>>()];
  return (part, owner) => {
    if (names.has(part)) return names.get(part)!;
    const counts = taken.get(owner) ?? taken.set(owner, new Map()).get(owner)!;
    const name = parts[part].name || (owner.name ?? 'default');
    const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;
    return names.set(part, count > 1 ? `${name}.${count}` : name).get(part)!;
  };
}

function partsOf(objects: readonly NamedModel[], model: Model, kind: Primitive['kind'], mtl?: WrittenMtl): ObjPart[] {
  const owners = objects.flatMap((owner) => owner.model.placements.map(() => owner));
  const begun = new Set<NamedModel>();
  const groupOf = groupNamer(model);
  let vertexCount = 0;
  return model.placements.flatMap((placement, index) => {
    const [primitive, owner] = [model.primitives[placement.primitive], owners[index]];
    if (primitive.kind !== kind) return [];
    const material = model.materials[primitive.material];
    const part: ObjPart = {
      object: begun.has(owner) ? undefined : owner.name,
      group: groupOf(placement.part, owner),
      cornerCount: primitive.indices.length,
      firstVertex: vertexCount,
      ...(mtl && {
        material: mtl.names.get(material),
        uvs: uvsOf(primitive, leadingTexture(material)),
        normals: transformNormals(placement.modelFromPrimitive, primitive.normals),
      }),
    };
    begun.add(owner);
    vertexCount += primitive.positions.length / 3;
    return part;
  });
}

/** A seam may run along a quad's diagonal, so triangles are paired by their positions. */
function quadsOf(indices: Uint32Array, positionOf?: Uint32Array): Uint32Array {
  if (!positionOf) return pairTriangles(indices);
  return pairTriangles(indices.map((vertex) => positionOf[vertex])).map((position, corner) => {
    const first = 6 * (corner >> 2);
    return indices.subarray(first, first + 6).find((vertex) => positionOf[vertex] === position)!;
  });
}

/** `model` is the objects, placed and joined in their order. */
export async function exportObj(objects: readonly NamedModel[], model: Model, options: ObjOptions): Promise<Blob> {
  const { sideFiles } = options;
  const kind = writtenKind([model]);
  const { mesh, origin } = mergeKind(model, kind);
  const placed = model.placements
    .map(({ primitive }) => model.primitives[primitive])
    .filter((each) => each.kind === kind);
  const used = new Set(placed.map(({ material }) => model.materials[material]));
  const mtl = sideFiles && hasMaterials([model]) ? await writeMtl(used, model.images, sideFiles.stem) : undefined;
  if (mtl) sideFiles?.add(mtl.files);
  const parts = partsOf(objects, model, kind, mtl);

  const bare = { ...model, materials: model.materials.map((each) => ({ ...each, baseColorTexture: undefined })) };
  const painted =
    !mtl || placed.some(({ colors }) => colors) ? await vertexColors(mtl ? bare : model, kind) : undefined;
  // Vertices that only a seam keeps apart share a position, so that a closed solid stays closed.
  const hasSeams = painted?.untextured || parts.some(({ uvs, normals }) => uvs ?? normals);
  const shared = hasSeams
    ? joinSeams(mesh.positions, painted?.colors, painted?.untextured ?? painted?.colors)
    : undefined;
  const quads = options.quads ? quadsOf(mesh.indices, shared?.positionOf) : undefined;
  return writeObj(
    { ...mesh, colors: painted?.colors, ...shared, kind, quads, parts, library: mtl?.files[0].path },
    origin,
    options,
  );
}
