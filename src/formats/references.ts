import type { SourceFile } from '../geometry/work/source-file.ts';
import { asPlainText } from './bytes/encoding.ts';
import type { Reference } from './file-index.ts';
import { gltfReferences } from './gltf/container.ts';
import { parseMtl, texturePaths } from './obj/mtl.ts';
import { findLibraries } from './obj/names.ts';
import { readPlyHeader, textureFiles } from './ply/header.ts';
import { sniff, type Sniffed } from './sniff.ts';
import { glimpseOf, readLevels } from './sog/levels.ts';
import { readSogMeta, sogTextureNames } from './sog/meta.ts';
import { extensionOf } from './source.ts';

export interface References {
  /** What opening the file reads. */
  readonly needed: readonly Reference[];
  /** Ever coarser levels of detail, each of which can stand in for what is needed. */
  readonly coarser?: readonly (readonly Reference[])[];
  /** The one of them to show first. */
  readonly glimpse?: readonly Reference[];
}

const toReferences = (paths: readonly string[]): Reference[] => paths.map((path) => ({ path }));
const anywhere = (paths: readonly string[]): Reference[] => paths.map((path) => ({ path, searchAllFolders: true }));

async function list(file: SourceFile, known?: Sniffed): Promise<References> {
  const sniffed = known ?? (await sniff(file));
  switch (sniffed.kind === 'model' && sniffed.format) {
    case 'sog':
      return { needed: toReferences(sogTextureNames(await readSogMeta(file.blob))) };
    case 'sog-levels': {
      const levels = await readLevels(file.blob);
      const [needed, ...coarser] = levels.map(({ paths }) => toReferences(paths));
      const glimpse = glimpseOf(levels);
      return { needed, coarser, glimpse: glimpse && toReferences(glimpse.paths) };
    }
    case 'gltf':
      return { needed: await gltfReferences(file.blob) };
    case 'fbx':
      return { needed: anywhere((await (await import('./fbx/file.ts')).readFbxFile(file.blob)).picturePaths) };
    case 'usd': {
      const { layerPaths, picturePaths } = await (await import('./usd/layer.ts')).readLayer(file.blob);
      return { needed: [...toReferences(layerPaths), ...anywhere(picturePaths)] };
    }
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
export function referencesOf(file: SourceFile, sniffed?: Sniffed): Promise<References> {
  return list(file, sniffed).catch(() => ({ needed: [] }));
}
