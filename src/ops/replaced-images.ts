/**
 * An asset may carry pictures that stand in for its own textures, as filters leave them. Each is named by the hash of
 * the texture that it replaces, so this holds for every format, and whatever order a reader finds textures in.
 */
import { sha256 } from 'hash-wasm';
import pLimit from 'p-limit';
import { readBytes } from '../formats/bytes/read.ts';
import type { EncodedImage } from '../geometry/looks/material.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';

const FOLDER = '.tessera/filtered/';
/** Where the first release put them; see `migrations/former-replacements.ts`. */
const FORMER_FOLDER = '.tessera/replaced/';
const READS_AT_ONCE = 16;

export const isFormerReplacement = ({ path }: SourceFile): boolean => path.startsWith(FORMER_FOLDER);
export const isReplacement = (file: SourceFile): boolean => file.path.startsWith(FOLDER) || isFormerReplacement(file);

export const inCurrentFolder = (file: SourceFile): SourceFile => ({
  ...file,
  path: file.path.replace(FORMER_FOLDER, FOLDER),
});

export const pathOfReplacement = (hash: string): string => `${FOLDER}${hash}.png`;

/** Where an asset keeps the PNG that stands in for this texture. */
export async function replacementPath(image: EncodedImage): Promise<string> {
  return image.replacementPath ?? pathOfReplacement(image.sourceHash ?? (await sha256(image.bytes)));
}

export async function withReplacements(
  images: readonly EncodedImage[],
  files: readonly SourceFile[],
): Promise<readonly EncodedImage[]> {
  const replacements = new Map(files.filter(isReplacement).map((file) => [file.path, file]));
  if (replacements.size === 0) return images;
  const replace = async (image: EncodedImage): Promise<EncodedImage> => {
    const path = await replacementPath(image);
    const file = replacements.get(path);
    return file ? { ...image, mimeType: 'image/png', bytes: await readBytes(file.blob), replacementPath: path } : image;
  };
  return pLimit(READS_AT_ONCE).map(images, replace);
}
