/** A glTF that is being written again: its own JSON, changed in place, and the bytes of its buffer views. */
import type { GLTF } from '@gltf-transform/core';
import type { SourceFile } from '../../../geometry/work/source-file.ts';
import type { Bytes } from '../../bytes/read.ts';
import type { FileIndex } from '../../file-index.ts';
import { pathOfUri } from '../../source.ts';
import { decodeDataUri } from '../buffers.ts';
import { glbOf, isDataUri } from '../container.ts';
import { meshoptOf, type GltfBufferView } from '../schema.ts';
import { declareExtension } from './extensions.ts';

export type Data = Blob | Bytes;

export interface Draft {
  readonly json: GLTF.IGLTF;
  /** The bytes of each of its buffer views, compressed if the view is. */
  readonly data: Map<GLTF.IBufferView, Data>;
}

export const sizeOf = (data: Data): number => (data instanceof Blob ? data.size : data.length);

/** Where a view's bytes lie, compressed if it is. */
export const storedPart = (view: GLTF.IBufferView): GLTF.IBufferView => meshoptOf(view as GltfBufferView) ?? view;

export function draftOf(json: GLTF.IGLTF, buffers: readonly Data[]): Draft {
  const slices = (json.bufferViews ?? []).map((view) => {
    const { buffer, byteOffset: start = 0, byteLength } = storedPart(view);
    const [whole, end] = [buffers[buffer], start + byteLength];
    return [view, whole instanceof Blob ? whole.slice(start, end) : whole.subarray(start, end)] as const;
  });
  return { json, data: new Map<GLTF.IBufferView, Data>(slices) };
}

export function addView({ json, data }: Draft, bytes: Data, byteStride?: number): number {
  const view = { buffer: 0, byteLength: sizeOf(bytes), byteStride };
  data.set(view, bytes);
  return (json.bufferViews ??= []).push(view) - 1;
}

/** An image's file, wherever it lies. `beside` tells where the glTF came from. */
export function pictureOf(
  { bufferView, uri }: GLTF.IImage,
  { json, data }: Draft,
  beside?: { readonly file: SourceFile; readonly files: FileIndex },
): Blob | undefined {
  if (bufferView !== undefined) {
    const stored = data.get(json.bufferViews![bufferView]);
    return stored && new Blob([stored]);
  }
  if (!uri) return undefined;
  if (isDataUri(uri)) return new Blob([decodeDataUri(uri)]);
  return beside?.files.find(beside.file, { path: pathOfUri(uri), searchAllFolders: true })?.blob;
}

/** Gives each view its place in one buffer, and returns that buffer. */
export function layOut({ json, data }: Draft): Blob {
  const parts: BlobPart[] = [];
  // A compressed view also has a place in a buffer without data, which stands for its unpacked bytes.
  const [packed, unpacked] = [{ byteLength: 0 }, { byteLength: 0, extensions: {} as Record<string, unknown> }];
  for (const view of json.bufferViews ?? []) {
    const [stored, bytes] = [storedPart(view), data.get(view)!];
    const size = sizeOf(bytes);
    Object.assign(stored, { buffer: 0, byteOffset: packed.byteLength, byteLength: size });
    parts.push(bytes);
    if (size & 3) parts.push(new Uint8Array(-size & 3));
    packed.byteLength += size + (-size & 3);
    if (stored === view) continue;
    Object.assign(view, { buffer: 1, byteOffset: unpacked.byteLength });
    unpacked.byteLength += view.byteLength + (-view.byteLength & 3);
    for (const name of Object.keys(view.extensions!)) unpacked.extensions[name] = { fallback: true };
  }
  for (const name of Object.keys(unpacked.extensions)) declareExtension(json, name, true);
  const buffers = [packed, unpacked].filter(({ byteLength }) => byteLength > 0);
  json.buffers = buffers.length > 0 ? buffers : undefined;
  return new Blob(parts);
}

export function pack(draft: Draft): Blob {
  const binary = layOut(draft);
  return glbOf(draft.json, binary.size > 0 ? binary : undefined);
}
