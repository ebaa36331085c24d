import type { SourceFile } from '../../geometry/work/source-file.ts';
import { readBytes, type Bytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';
import { pathOfUri } from '../source.ts';
import { isDataUri } from './container.ts';
import { meshoptOf, type Gltf } from './schema.ts';

export function decodeDataUri(uri: string): Bytes {
  const comma = uri.indexOf(',');
  let text: string;
  try {
    const data = pathOfUri(uri.slice(comma + 1));
    text = /;base64$/i.test(uri.slice(0, comma)) ? atob(data) : data;
  } catch {
    refuse('data embedded in it is not valid base64');
  }
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Unread, so that their sizes can be checked first. One that nothing uses, such as meshopt's fallback, is empty. */
export function findBuffers(gltf: Gltf, file: SourceFile, binary: Blob | undefined, context: ReadContext): Blob[] {
  const used = new Set(gltf.bufferViews.map((view) => (meshoptOf(view) ?? view).buffer));
  return gltf.buffers.map(({ uri }, index) => {
    if (!used.has(index)) return new Blob([]);
    if (!uri) return (index === 0 && binary) || refuse(`the data of buffer ${index} is missing`);
    if (isDataUri(uri)) return new Blob([decodeDataUri(uri)]);
    const path = pathOfUri(uri);
    return context.files.find(file, { path })?.blob ?? refuse(`${quote(path)} is missing; open the two files together`);
  });
}

export async function readBuffers(blobs: readonly Blob[]): Promise<Bytes[]> {
  const read = new Map<Blob, Bytes>();
  for (const blob of blobs) if (!read.has(blob)) read.set(blob, await readBytes(blob));
  return blobs.map((blob) => read.get(blob)!);
}
