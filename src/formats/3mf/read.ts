import { localOrigin } from '../../geometry/local-origin.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Material } from '../../geometry/material.ts';
import type { Primitive } from '../../geometry/mesh.ts';
import type { Placement } from '../../geometry/model.ts';
import { linearFromSrgb } from '../../geometry/srgb.ts';
import { FileIndex } from '../file-index.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount, MAX_PLACEMENTS } from '../limits.ts';
import { ImageList, plainTextureUse } from '../mesh/images.ts';
import { finishPrimitive, plainMaterial, WHITE_MATERIAL } from '../mesh/primitive.ts';
import { stepOf, type Contents, type ReadContext } from '../reader.ts';
import { pathOfUri, type SourceFile } from '../source.ts';
import { readPart, type ObjectUse, type Part, type PartObject } from './part.ts';
import { surfacesOf, type Surface } from './surfaces.ts';
import { visitTags, type Attributes } from './xml.ts';

const MAX_NESTING = 64;
/** Paths in a package start from its top. */
const TOP: SourceFile = { path: '', blob: new Blob([]) };

/** Names are percent-encoded in references, and in the zip either so or not. */
function findInPackage({ files }: ReadContext, path: string): SourceFile | undefined {
  return files.find(TOP, { path }) ?? files.find(TOP, { path: pathOfUri(path), searchAllFolders: true });
}

async function findRoot(context: ReadContext): Promise<SourceFile> {
  let path = '3D/3dmodel.model';
  const open = (_: string, attributes: Attributes): void => {
    if (attributes.get('Type')?.endsWith('/3dmodel')) path = attributes.get('Target') ?? path;
  };
  const relationships = context.files.find(TOP, { path: '_rels/.rels' });
  if (relationships) await visitTags(relationships, { open }, stepOf(context, 0, 0));
  return findInPackage(context, path) ?? refuse(`its model ${quote(path)} is missing`);
}

/** Follows the build through components and parts. Each part is read, and each object converted, once. */
class Assembly {
  readonly primitives: Primitive[] = [];
  readonly placements: Placement[] = [];
  readonly materials: Material[] = [];
  readonly images: ImageList;
  readonly #context: ReadContext;
  readonly #parts = new Map<SourceFile, Part>();
  readonly #meshes = new Map<PartObject, Placement[]>();
  #shareRead = 0;
  #uses = 0;

  constructor(context: ReadContext) {
    this.#context = context;
    this.images = new ImageList(context);
  }

  async part(file: SourceFile): Promise<Part> {
    if (!this.#parts.has(file)) {
      const start = this.#shareRead;
      this.#shareRead += file.blob.size / this.#context.files.all.reduce((sum, { blob }) => sum + blob.size, 1);
      this.#parts.set(file, await readPart(file, stepOf(this.#context, start, this.#shareRead)));
    }
    return this.#parts.get(file)!;
  }

  async place(use: ObjectUse, from: Part, modelFromParent: mat4.Mat4, depth = 0): Promise<void> {
    if (depth > MAX_NESTING) refuse(`its components contain themselves, or are nested over ${MAX_NESTING} deep`);
    checkCount(Math.max(++this.#uses, this.placements.length), MAX_PLACEMENTS, 'or more placed objects');
    const part = use.path
      ? await this.part(findInPackage(this.#context, use.path) ?? refuse(`its part ${quote(use.path)} is missing`))
      : from;
    const object = part.objects.get(use.id) ?? refuse(`it places object ${use.id}, which it does not define`);
    const ratio = part.millimetresPerUnit / from.millimetresPerUnit;
    const modelFromObject = [
      modelFromParent,
      use.transform,
      mat4.compose([0, 0, 0], [0, 0, 0, 1], [ratio, ratio, ratio]),
    ].reduce(mat4.multiply);
    if (!modelFromObject.every((value) => Math.abs(value) < 1e30)) refuse('its transforms are too large');
    if (!this.#meshes.has(object)) this.#meshes.set(object, await this.#convert(part, object));
    for (const { primitive, modelFromPrimitive } of this.#meshes.get(object)!)
      this.placements.push({ primitive, modelFromPrimitive: mat4.multiply(modelFromObject, modelFromPrimitive) });
    for (const component of object.components) await this.place(component, part, modelFromObject, depth + 1);
  }

  async #convert(part: Part, object: PartObject): Promise<Placement[]> {
    const origin = localOrigin(object.positions.values);
    const placements: Placement[] = [];
    for (const surface of surfacesOf(part, object)) {
      const primitive = finishPrimitive({ ...surface.shape, material: this.materials.length }, origin, this.#context);
      if (!primitive) continue;
      this.materials.push(await this.#materialOf(part, surface));
      placements.push({ primitive: this.primitives.push(primitive) - 1, modelFromPrimitive: mat4.translation(origin) });
    }
    return placements;
  }

  async #materialOf(part: Part, { shape, color, texture: id }: Surface): Promise<Material> {
    if (color !== undefined) {
      const [red, green, blue] = [16, 8, 0].map((shift) => linearFromSrgb(((color >> shift) & 255) / 255));
      return { ...WHITE_MATERIAL, baseColor: [red, green, blue, 1] };
    }
    const texture = part.textures.get(id ?? -1);
    if (!texture) return plainMaterial(shape);
    const image = await this.images.addSideFile(TOP, findInPackage(this.#context, texture.path)?.path ?? texture.path);
    if (image === undefined) return plainMaterial(shape);
    const { wrap, filter } = texture;
    return { ...WHITE_MATERIAL, baseColorTexture: { ...plainTextureUse(image), wrap, filter } };
  }
}

/** From the files of the unpacked zip. */
export async function read3mf(files: readonly SourceFile[], outer: ReadContext): Promise<Contents> {
  const context = { ...outer, files: new FileIndex(files) };
  const assembly = new Assembly(context);
  const root = await assembly.part(await findRoot(context));
  for (const item of root.build) await assembly.place(item, root, mat4.IDENTITY);
  const { primitives, placements, materials, images } = assembly;
  const meshes = { primitives, placements, materials, images: images.images };
  return { meshes, upAxis: '+z', millimetresPerUnit: root.millimetresPerUnit };
}
