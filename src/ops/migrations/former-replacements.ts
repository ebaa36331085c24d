/** Version 0.1.0 named the replacement of a KTX2 texture by the hash of a PNG of it, and not by that of its own bytes. */
import { decodePicture } from '../../formats/picture/decode.ts';
import type { EncodedImage } from '../../geometry/looks/material.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { inCurrentFolder, isFormerReplacement, pathOfReplacement, replacementPath } from '../replaced-images.ts';
import { firstPngHash } from './first-png.ts';

/** The asset's files with every replacement under its present name. `textures` are all of its own, unfiltered. */
export async function renameReplacements(
  files: readonly SourceFile[],
  textures: readonly EncodedImage[],
): Promise<SourceFile[]> {
  const former = new Map(
    files
      .filter(isFormerReplacement)
      .map(inCurrentFolder)
      .map((file) => [file.path, file]),
  );
  const renamed = new Map<string, SourceFile>();
  for (const texture of textures) {
    const path = await replacementPath(texture);
    const picture = texture.sourceHash && (await decodePicture(texture));
    const file = former.get(picture ? pathOfReplacement(await firstPngHash(picture)) : path);
    if (file) renamed.set(path, { ...file, path });
  }
  const others = files.filter((file) => !isFormerReplacement(file));
  // A texture that was filtered again has a newer replacement.
  for (const { path } of others) renamed.delete(path);
  return [...others, ...renamed.values()];
}
