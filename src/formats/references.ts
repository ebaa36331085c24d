import { asPlainText } from './bytes/encoding.ts';
import type { Reference } from './file-index.ts';
import { gltfReferences } from './gltf/container.ts';
import { parseMtl, texturePaths } from './obj/mtl.ts';
import { findLibraries } from './obj/names.ts';
import { readPlyHeader, textureFiles } from './ply/header.ts';
import { sniff } from './sniff.ts';
import { readLodMeta, readSogMeta, sogTextureNames } from './sog/meta.ts';
import { extensionOf, type SourceFile } from './source.ts';

export interface References {
  /** What opening the file reads. */
  readonly needed: readonly Reference[];
  /** What belongs to the file but is not read: coarser levels of detail. */
  readonly unused?: readonly Reference[];
}

const toReferences = (paths: string[]): Reference[] => paths.map((path) => ({ path }));
const anywhere = (paths: string[]): Reference[] => paths.map((path) => ({ path, searchAllFolders: true }));

async function list(file: SourceFile): Promise<References> {
  const sniffed = await sniff(file);
  switch (sniffed.kind === 'model' && sniffed.format) {
    case 'sog':
      return { needed: toReferences(sogTextureNames(await readSogMeta(file.blob))) };
    case 'sog-levels': {
      const { finest, coarser } = await readLodMeta(file.blob);
      return { needed: toReferences(finest), unused: toReferences(coarser) };
    }
    case 'gltf':
      return { needed: await gltfReferences(file.blob) };
    case 'obj':
      return { needed: anywhere(await findLibraries(file.blob)) };
    case 'ply':
      return { needed: anywhere(textureFiles(await readPlyHeader(await asPlainText(file.blob)))) };
    default:
      if (extensionOf(file.path) !== 'mtl') return { needed: [] };
      return { needed: anywhere([...(await parseMtl(file.blob)).values()].flatMap(texturePaths)) };
  }
}

/** The files that a file names. A damaged one names none: opening it is what reports the damage. */
export function referencesOf(file: SourceFile): Promise<References> {
  return list(file).catch(() => ({ needed: [] }));
}
