import type { GLTF } from '@gltf-transform/core';
import { checkShape } from '../../formats/bytes/json.ts';
import { readBytes, type Bytes } from '../../formats/bytes/read.ts';
import { decodeDataUri, findBuffers, readBuffers } from '../../formats/gltf/buffers.ts';
import { glbOf, isDataUri, readContainer } from '../../formats/gltf/container.ts';
import { decodeAccessors } from '../../formats/gltf/decode.ts';
import { revealedIfAllHidden } from '../../formats/gltf/nodes.ts';
import { gltfSchema, type Gltf } from '../../formats/gltf/schema.ts';
import { imageTypeOf } from '../../formats/mesh/images.ts';
import { baseName, pathOfUri, type SourceFile } from '../../formats/source.ts';
import type { CleanCopy } from './clean-copy.ts';
import { dropUnusedViews, primitivesOf, storedPart, withoutUndrawn } from './gltf-undrawn.ts';
import { lastPart, removeLocalPaths } from './local-paths.ts';

/** Their values look like paths, and are dealt with by themselves or are none. */
const PATH_LIKE_KEYS = ['uri', 'pointer'];

/** A glTF that is being written again. */
interface Draft {
  readonly json: GLTF.IGLTF;
  /** The bytes of each of its buffer views, compressed if the view is. */
  readonly data: Map<GLTF.IBufferView, Blob>;
}

function addView({ json, data }: Draft, blob: Blob, byteStride?: number): number {
  const view = { buffer: 0, byteLength: blob.size, byteStride };
  data.set(view, blob);
  return (json.bufferViews ??= []).push(view) - 1;
}

/** Exporters put many meshes into one view, so the accessors that remain get views of their own. */
async function separateAccessors(draft: Draft, gltf: Gltf, buffers: readonly Blob[]): Promise<void> {
  const stored = (draft.json.accessors ?? []).filter(({ bufferView, sparse }) => (bufferView ?? sparse) !== undefined);
  const remaining = checkShape({ ...draft.json, accessors: stored, meshes: [] }, gltfSchema, 'valid glTF').accessors;
  const decoded = await decodeAccessors({ ...gltf, accessors: remaining, meshes: [] }, await readBuffers(buffers));
  const attributes = primitivesOf(draft.json).flatMap((each) => [each.attributes, ...(each.targets ?? [])]);
  const ofVertices = new Set(attributes.flatMap(Object.values).map((index) => draft.json.accessors?.[index]));
  stored.forEach((accessor, index) => {
    const { buffer, byteOffset, byteLength } = decoded[index].getArray()!;
    const tight = new Uint8Array(buffer, byteOffset, byteLength) as Bytes;
    const width = byteLength / (accessor.count || 1);
    // Each vertex of an attribute must begin at a multiple of four bytes.
    const stride = ofVertices.has(accessor) && width % 4 > 0 ? width + (-width & 3) : undefined;
    const bytes = stride ? new Uint8Array(stride * accessor.count) : tight;
    for (let at = 0; stride && at < accessor.count; at++)
      bytes.set(tight.subarray(at * width, (at + 1) * width), at * stride);
    Object.assign(accessor, {
      bufferView: addView(draft, new Blob([bytes]), stride),
      byteOffset: 0,
      sparse: undefined,
    });
  });
}

/** One GLB of the views that are still used. */
function pack({ json, data }: Draft): Blob {
  dropUnusedViews(json);

  const parts: BlobPart[] = [];
  // A compressed view also has a place in a buffer without data, which stands for its unpacked bytes.
  const [packed, unpacked] = [{ byteLength: 0 }, { byteLength: 0, extensions: {} as Record<string, unknown> }];
  for (const view of json.bufferViews ?? []) {
    const [stored, blob] = [storedPart(view), data.get(view)!];
    Object.assign(stored, { buffer: 0, byteOffset: packed.byteLength });
    parts.push(blob, new Uint8Array(-blob.size & 3));
    packed.byteLength += blob.size + (-blob.size & 3);
    if (stored === view) continue;
    Object.assign(view, { buffer: 1, byteOffset: unpacked.byteLength });
    unpacked.byteLength += view.byteLength + (-view.byteLength & 3);
    for (const name of Object.keys(view.extensions!)) unpacked.extensions[name] = { fallback: true };
  }
  json.buffers = [packed, unpacked].filter(({ byteLength }) => byteLength > 0);
  return glbOf(json, new Blob(parts));
}

function dataOf(
  { bufferView, uri }: GLTF.IImage,
  { json, data }: Draft,
  from: SourceFile,
  copy: CleanCopy,
): Blob | undefined {
  if (bufferView !== undefined) return data.get(json.bufferViews![bufferView]);
  if (!uri) return undefined;
  if (isDataUri(uri)) return new Blob([decodeDataUri(uri)]);
  return copy.context.files.find(from, { path: pathOfUri(uri), searchAllFolders: true })?.blob;
}

/** Returns whether any picture differs from the file's own. */
async function embedPictures(draft: Draft, file: SourceFile, copy: CleanCopy): Promise<boolean> {
  let differs = false;
  for (const image of draft.json.images ?? []) {
    const original = dataOf(image, draft, file, copy);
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
  const gltf = checkShape(original, gltfSchema, 'valid glTF');
  const buffers = findBuffers(gltf, file, binary, copy.context);
  const storedBytes = [...new Set(buffers)].reduce((sum, { size }) => sum + size, 0);
  const pruned = withoutUndrawn(original as GLTF.IGLTF, revealedIfAllHidden(gltf) ?? gltf, {
    storedBytes,
    withoutSplats,
  });
  if (pruned && !withoutSplats) copy.omissions.add('undrawn parts');
  const json = pruned ?? (original as GLTF.IGLTF);
  if (withoutSplats && primitivesOf(json).length === 0) return [];

  const slices = (json.bufferViews ?? []).map((view) => {
    const { buffer, byteOffset = 0, byteLength } = storedPart(view);
    return [view, buffers[buffer].slice(byteOffset, byteOffset + byteLength)] as const;
  });
  const draft = { json, data: new Map(slices) };
  const hadPaths = removeLocalPaths(json, PATH_LIKE_KEYS);
  if (hadPaths) copy.omissions.add('local paths');
  const picturesDiffer = await embedPictures(draft, file, copy);
  const name = baseName(file.path);
  if ((await addSideFiles(gltf, file, copy)) && !pruned && !hadPaths && !picturesDiffer)
    return [{ path: name, blob: file.blob }, ...copy.sideFiles];

  if ((json.accessors?.length ?? 0) < gltf.accessors.length) await separateAccessors(draft, gltf, buffers);
  return [{ path: name.replace(/\.gltf$/i, '.glb'), blob: pack(draft) }];
}
