import type { Material } from '../../geometry/looks/material.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { Placement } from '../../geometry/models/model.ts';
import { NO_PART, PartList, type PartId } from '../../geometry/models/parts.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { FileIndex } from '../file-index.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import { ImageList, plainTextureUse } from '../mesh/images.ts';
import { plainMaterial, WHITE_MATERIAL } from '../mesh/primitive.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { listZip } from '../zip/directory.ts';
import { unzip } from '../zip/unzip.ts';
import { Assembly } from './assembly.ts';
import { provenanceFrom } from './credits.ts';
import { findInPackage, isNeededIn3mf, TOP } from './package.ts';
import type { PartContext } from './part.ts';
import type { Component, Patch } from './piece.ts';
import { readSlicerSettings } from './slicer-settings.ts';
import { visitTags, type Attributes } from './xml.ts';

/** Of the time that reading takes. */
const UNZIP_SHARE = 0.3;

export async function findRoot(context: ReadContext): Promise<SourceFile> {
  let path = '3D/3dmodel.model';
  const open = (_: string, attributes: Attributes): void => {
    if (attributes.Type?.endsWith('/3dmodel')) path = attributes.Target ?? path;
  };
  const relationships = context.files.find(TOP, { path: '_rels/.rels' });
  if (relationships) await visitTags(relationships, { open }, stepOf(context, 0, 0));
  return findInPackage(context, path) ?? refuse(`its model ${quote(path)} is missing`);
}

async function materialOf(
  { primitive, color, texture }: Patch,
  images: ImageList,
  context: ReadContext,
): Promise<Material> {
  if (color !== undefined) {
    const [red, green, blue] = [16, 8, 0].map((shift) => linearFromSrgb(((color >> shift) & 255) / 255));
    return { ...WHITE_MATERIAL, baseColor: [red, green, blue, 1] };
  }
  if (!texture) return plainMaterial(primitive);
  const image = await images.addSideFile(TOP, findInPackage(context, texture.path)?.path ?? texture.path);
  if (image === undefined) return plainMaterial(primitive);
  const { wrap, filter } = texture;
  return { ...WHITE_MATERIAL, baseColorTexture: { ...plainTextureUse(image), wrap, filter } };
}

async function readPackage(context: PartContext): Promise<Contents> {
  const assembly = new Assembly(context);
  const root = await assembly.root(await findRoot(context), await readSlicerSettings(context));

  const indexOfPatch = new Map<Patch, number>();
  const placements: Placement[] = [];
  const parts = new PartList();
  for (const item of root.build) {
    const { name, pieces } = await assembly.build(item, root);
    const whole = pieces.length > 1 ? parts.add(name, NO_PART) : NO_PART;
    // The components around the last piece, from the outside in, each with its part.
    const around: [Component, PartId][] = [];
    for (const { patches, origin, transform, name: own, within = [] } of pieces) {
      for (const [depth, component] of whole === NO_PART ? [] : within.entries()) {
        if (around[depth]?.[0] === component) continue;
        around.splice(depth, Infinity, [component, parts.add(component.name, around[depth - 1]?.[1] ?? whole)]);
      }
      around.splice(within.length);
      const parent = around.at(-1)?.[1] ?? whole;
      const part = parts.add(whole === NO_PART ? (name ?? own) : own, parent, {
        modelFromPart: transform,
        isBody: true,
      });
      const modelFromPrimitive = mat4.multiply(transform, mat4.translation(origin));
      for (const patch of patches) {
        if (!indexOfPatch.has(patch)) indexOfPatch.set(patch, indexOfPatch.size);
        placements.push({ primitive: indexOfPatch.get(patch)!, modelFromPrimitive, part });
      }
      checkCount(placements.length, MAX_PLACEMENTS, 'or more placed objects');
    }
  }

  const [primitives, materials, images] = [[] as Primitive[], [] as Material[], new ImageList(context)];
  for (const patch of indexOfPatch.keys()) {
    primitives.push({ ...patch.primitive, material: materials.length });
    materials.push(await materialOf(patch, images, context));
  }
  const meshes = { parts: parts.finish(), primitives, placements, materials, images: images.images };
  return {
    meshes,
    provenance: provenanceFrom(root.metadata),
    upAxis: '+z',
    millimetresPerUnit: root.millimetresPerUnit,
  };
}

/** From the files of the unpacked zip. In a stored scene, a file whose shapes would come out wrong opens with a warning. */
export async function readUnzipped3mf(files: readonly SourceFile[], outer: ReadContext): Promise<Contents> {
  const context: PartContext = {
    ...outer,
    files: new FileIndex(files),
    reject: (reason) => (outer.isStored ? outer.warn(`Its shape may be wrong: ${reason}.`) : refuse(reason)),
  };
  const printed = await readPackage(context);
  if (!outer.isStored || printed.meshes?.placements.length) return printed;
  outer.warn('Nothing of it would be printed, so its supports and modifiers are shown as solids.');
  return readPackage({ ...context, takesAll: true });
}

export async function read3mf({ blob }: SourceFile, context: ReadContext): Promise<Contents> {
  const needed = (await listZip(blob)).filter(({ path }) => isNeededIn3mf(path));
  const files = await unzip(blob, needed, stepOf(context, 0, UNZIP_SHARE));
  return readUnzipped3mf(files, stepOf(context, UNZIP_SHARE, 1));
}
