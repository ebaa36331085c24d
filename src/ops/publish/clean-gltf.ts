import type { GLTF } from '@gltf-transform/core';
import { readBytes } from '../../formats/bytes/read.ts';
import { findBuffers } from '../../formats/gltf/buffers.ts';
import { isDataUri, readContainer } from '../../formats/gltf/container.ts';
import { decodeDraft, isStored, separateAccessors } from '../../formats/gltf/draft/arrays.ts';
import { addView, draftOf, pack, pictureOf, type Draft } from '../../formats/gltf/draft/draft.ts';
import { dropUnused, primitivesOf } from '../../formats/gltf/draft/indices.ts';
import { revealedIfAllHidden } from '../../formats/gltf/nodes.ts';
import { parseGltf } from '../../formats/gltf/parse.ts';
import type { Gltf } from '../../formats/gltf/schema.ts';
import { imageTypeOf } from '../../formats/mesh/images.ts';
import { baseName, pathOfUri } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { CleanCopy } from './clean-copy.ts';
import { withoutUndrawn } from './gltf-undrawn.ts';
import { lastPart, removeLocalPaths } from './local-paths.ts';

/** Their values look like paths, and are dealt with by themselves or are none. */
const PATH_LIKE_KEYS = ['uri', 'pointer'];

/** Returns whether any picture differs from the file's own. */
async function embedPictures(draft: Draft, file: SourceFile, copy: CleanCopy): Promise<boolean> {
  let differs = false;
  for (const image of draft.json.images ?? []) {
    const original = pictureOf(image, draft, { file, files: copy.context.files });
    const cleaned = original && (await copy.picture(original));
    const name = image.uri && !isDataUri(image.uri) ? lastPart(pathOfUri(image.uri)) : undefined;
    differs ||= cleaned !== original;
    image.name = name ?? image.name;
    // One that is missing, or of a kind that is not drawn, is only named.
    image.uri = cleaned ? undefined : encodeURIComponent(name ?? 'missing');
    image.bufferView = cleaned && addView(draft, cleaned);
    image.mimeType = cleaned && imageTypeOf(await readBytes(cleaned, 0, 12));
  }
  return differs;
}

/** Adds the side files as they are. Returns false if the file cannot name them as it does. */
async function addSideFiles({ buffers, images }: Gltf, file: SourceFile, copy: CleanCopy): Promise<boolean> {
  let isSame = true;
  for (const resource of [...buffers, ...images]) {
    if (!resource.uri || isDataUri(resource.uri)) continue;
    const reference = { path: pathOfUri(resource.uri), searchAllFolders: !('byteLength' in resource) };
    if ((await copy.addSideFile(file, reference, async ({ blob }) => blob)) !== reference.path) isSame = false;
  }
  return isSame;
}

/**
 * A glTF with nothing to remove stays as it is. Any other becomes one GLB that keeps its animations, its extensions and
 * the compression of its geometry. Returns the files, the entry first, or none if only unwanted splats were drawn.
 */
export async function cleanGltf(file: SourceFile, copy: CleanCopy, withoutSplats = false): Promise<SourceFile[]> {
  const { json: original, binary } = await readContainer(file.blob);
  const gltf = parseGltf(original);
  const buffers = findBuffers(gltf, file, binary, copy.context);
  const storedBytes = [...new Set(buffers)].reduce((sum, { size }) => sum + size, 0);
  const pruned = withoutUndrawn(original as GLTF.IGLTF, revealedIfAllHidden(gltf) ?? gltf, {
    storedBytes,
    withoutSplats,
  });
  if (pruned && !withoutSplats) copy.omissions.add('undrawn parts');
  const json = pruned ?? (original as GLTF.IGLTF);
  if (withoutSplats && primitivesOf(json).length === 0) return [];

  const draft = draftOf(json, buffers);
  const hadPaths = removeLocalPaths(json, PATH_LIKE_KEYS);
  if (hadPaths) copy.omissions.add('local paths');
  const picturesDiffer = await embedPictures(draft, file, copy);
  const name = baseName(file.path);
  if ((await addSideFiles(gltf, file, copy)) && !pruned && !hadPaths && !picturesDiffer)
    return [{ path: name, blob: file.blob }, ...copy.sideFiles];

  dropUnused(json, 'bufferViews');
  if ((json.accessors?.length ?? 0) < gltf.accessors.length) {
    separateAccessors(draft, await decodeDraft(draft, false), isStored);
    dropUnused(json, 'bufferViews');
  }
  return [{ path: name.replace(/\.gltf$/i, '.glb'), blob: pack(draft) }];
}
