/** The pictures of an exported glTF: filtered as on screen, without metadata or local paths, and lighter if asked. */
import type { GLTF } from '@gltf-transform/core';
import pLimit from 'p-limit';
import { readBytes } from '../../formats/bytes/read.ts';
import { isDataUri } from '../../formats/gltf/container.ts';
import { addView, pictureOf, type Draft } from '../../formats/gltf/draft/draft.ts';
import { declareExtension, removeExtension } from '../../formats/gltf/draft/extensions.ts';
import { dropUnused, extensionOf, indicesIn, USERS } from '../../formats/gltf/draft/indices.ts';
import { drawnImageOf } from '../../formats/gltf/materials.ts';
import { ImageList, imageTypeOf } from '../../formats/mesh/images.ts';
import { SILENT } from '../../formats/reader.ts';
import { pathOfUri } from '../../formats/source.ts';
import type { EncodedImage } from '../../geometry/looks/material.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { asGltfImage } from '../export-model.ts';
import { lightened, type TextureChoices } from '../light-textures.ts';
import type { ModelFile } from '../model-files.ts';
import { CleanCopy, type Omission } from '../publish/clean-copy.ts';
import { lastPart, withoutLocalPath } from '../publish/local-paths.ts';
import { dropForeign } from './foreign.ts';

/** The extension through which a texture names a picture of each type. It names others itself. */
export const IMAGE_EXTENSIONS: Record<string, string> = {
  'image/webp': 'EXT_texture_webp',
  'image/avif': 'EXT_texture_avif',
  'image/ktx2': 'KHR_texture_basisu',
};
const READS_AT_ONCE = 4;

type Warn = ((message: string) => void) | undefined;

function setPicture(draft: Draft, image: GLTF.IImage, { bytes, mimeType }: Omit<EncodedImage, 'name'>): void {
  if (image.bufferView === undefined) image.bufferView = addView(draft, bytes);
  else draft.data.set(draft.json.bufferViews![image.bufferView], bytes);
  Object.assign(image, { mimeType, uri: undefined });
}

/** Has the textures that draw a changed picture name it by its type, and lose the stand-ins for what it was. */
function repoint({ json }: Draft, changed: ReadonlySet<number>, warn: Warn): void {
  const countUsed = (): number => new Set(indicesIn(USERS.images(json))).size;
  const before = countUsed();
  for (const texture of json.textures ?? []) {
    const source = drawnImageOf(texture);
    if (source === undefined || !changed.has(source)) continue;
    for (const name of Object.values(IMAGE_EXTENSIONS)) removeExtension(texture, name);
    const extension = IMAGE_EXTENSIONS[json.images![source].mimeType!];
    texture.source = extension ? undefined : source;
    if (!extension) continue;
    texture.extensions = { ...texture.extensions, [extension]: { source } };
    declareExtension(json, extension, true);
  }
  if (countUsed() === before) return;
  dropForeign(json, warn);
  dropUnused(json, 'images');
}

/** Brings every picture into the draft. One that is missing, or of an unknown kind, is only named. */
export async function embedPictures(
  draft: Draft,
  { entry, files }: ModelFile,
  replacements: readonly SourceFile[],
  warn: Warn,
): Promise<void> {
  const { context } = new CleanCopy(files, [], new Set());
  const { images = [], textures = [] } = draft.json;
  const originals = images.map((image) => pictureOf(image, draft, { file: entry, files: context.files }));
  const namedPlainly = new Set(textures.map(({ source }) => source));
  const changed = new Set<number>();
  await pLimit(READS_AT_ONCE).map(images, async (image, index) => {
    const omissions = new Set<Omission>();
    const cleaned = originals[index] && (await new CleanCopy([], replacements, omissions).picture(originals[index]));
    const fileName = image.uri && !isDataUri(image.uri) ? lastPart(pathOfUri(image.uri)) : undefined;
    image.name = (typeof image.name === 'string' && withoutLocalPath(image.name)) || fileName;
    if (!cleaned) {
      if (image.bufferView !== undefined) draft.data.set(draft.json.bufferViews![image.bufferView], new Uint8Array(1));
      return void Object.assign(image, { uri: encodeURIComponent(fileName ?? 'missing'), bufferView: undefined });
    }
    const bytes = await readBytes(cleaned);
    const picture = { name: '', bytes, mimeType: imageTypeOf(bytes)! };
    const isOdd = picture.mimeType === 'image/gif' || picture.mimeType === 'image/bmp';
    setPicture(draft, image, isOdd ? await asGltfImage(picture) : picture);
    const isMisplaced = picture.mimeType in IMAGE_EXTENSIONS && namedPlainly.has(index);
    if (omissions.has('unfiltered textures') || isMisplaced) changed.add(index);
  });
  if (changed.size > 0) repoint(draft, changed, warn);
}

export async function lightenPictures(draft: Draft, choices: TextureChoices, warn: Warn): Promise<void> {
  const { images = [], textures = [], materials = [] } = draft.json;
  const drawn = textures.map(drawnImageOf);
  const baseImageOf = (material: GLTF.IMaterial): number | undefined => {
    const diffuse = extensionOf(material, 'KHR_materials_pbrSpecularGlossiness')?.diffuseTexture;
    return drawn[((diffuse as GLTF.ITextureInfo) ?? material.pbrMetallicRoughness?.baseColorTexture)?.index ?? -1];
  };
  const changed = new Set<number>();
  // One at a time, since each may take hundreds of megabytes.
  for (const [index, image] of images.entries()) {
    const stored = drawn.includes(index) && pictureOf(image, draft);
    const list = new ImageList(SILENT);
    if (!stored || (await list.add('', await readBytes(stored))) === undefined) continue;
    const bases = materials.filter((material) => baseImageOf(material) === index);
    const showsAlpha = bases.length > 0 && bases.every(({ alphaMode = 'OPAQUE' }) => alphaMode !== 'OPAQUE');
    const lighter = await lightened(list.images[0], choices, { showsAlpha, storedBytes: stored.size });
    if (!lighter) continue;
    setPicture(draft, image, lighter);
    changed.add(index);
  }
  repoint(draft, changed, warn);
}
