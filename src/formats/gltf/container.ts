/** The JSON of a glTF or GLB, and where its binary data lies. */
import { z } from 'zod';
import { asPlainText } from '../bytes/encoding.ts';
import { checkShape, readJson } from '../bytes/json.ts';
import { byteString, readBytes, viewOf } from '../bytes/read.ts';
import type { Reference } from '../file-index.ts';
import { refuse } from '../format-error.ts';
import { checkHolds, MAX_JSON_BYTES } from '../limits.ts';
import { pathOfUri } from '../source.ts';

const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
export const OLD_VERSION = 'it is glTF 1.0; convert it to glTF 2.0, with gltf-pipeline for example';

async function splitContainer(blob: Blob): Promise<{ text: Blob; binary?: Blob }> {
  const head = await readBytes(blob, 0, HEADER_BYTES + CHUNK_HEADER_BYTES);
  if (byteString(head.subarray(0, 4)) !== 'glTF') {
    if (!/^\s*(\{|$)/.test(await (await asPlainText(blob)).slice(0, 64).text())) refuse('it is not a glTF or GLB file');
    return { text: blob };
  }
  checkHolds(blob.size, HEADER_BYTES + CHUNK_HEADER_BYTES);
  const header = viewOf(head);
  const version = header.getUint32(4, true);
  if (version !== 2) refuse(version === 1 ? OLD_VERSION : `it is GLB version ${version}; Tessera reads version 2`);
  const jsonEnd = head.length + header.getUint32(HEADER_BYTES, true);
  checkHolds(blob.size, Math.max(header.getUint32(8, true), jsonEnd));
  const text = blob.slice(head.length, jsonEnd);
  const next = await readBytes(blob, jsonEnd, CHUNK_HEADER_BYTES);
  if (byteString(next.subarray(4)) !== 'BIN\0') return { text };
  const binaryEnd = jsonEnd + CHUNK_HEADER_BYTES + viewOf(next).getUint32(0, true);
  checkHolds(blob.size, binaryEnd);
  return { text, binary: blob.slice(jsonEnd + CHUNK_HEADER_BYTES, binaryEnd) };
}

export async function readContainer(blob: Blob): Promise<{ json: unknown; binary?: Blob }> {
  const { text, binary } = await splitContainer(blob);
  return { json: await readJson(text), binary };
}

/** The length of `binary` must be a multiple of four. */
export function glbOf(json: object, binary?: Blob): Blob {
  const words = (...values: number[]): Uint32Array<ArrayBuffer> => new Uint32Array(values);
  const text = new Blob([JSON.stringify(json)]);
  const padding = ' '.repeat(-text.size & 3);
  const chunks = new Blob([
    words(text.size + padding.length),
    'JSON',
    text,
    padding,
    ...(binary ? [words(binary.size), 'BIN\0', binary] : []),
  ]);
  return new Blob(['glTF', words(2, HEADER_BYTES + chunks.size), chunks], { type: 'model/gltf-binary' });
}

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

const resources = z.array(z.object({ uri: z.string().optional() })).default([]);

export async function gltfReferences(blob: Blob): Promise<Reference[]> {
  const { text, binary } = await splitContainer(blob);
  // A GLB seldom names a file, and searching its JSON takes a small share of the time that parsing does.
  if (binary && text.size <= MAX_JSON_BYTES && !(await text.text()).includes('"uri"')) return [];
  const json = await readJson(text);
  const { buffers, images } = checkShape(json, z.object({ buffers: resources, images: resources }), 'valid glTF');
  const external = (list: typeof buffers): string[] =>
    list.flatMap(({ uri }) => (uri && !isDataUri(uri) ? pathOfUri(uri) : []));
  return [
    ...external(buffers).map((path) => ({ path })),
    ...external(images).map((path) => ({ path, searchAllFolders: true })),
  ];
}
