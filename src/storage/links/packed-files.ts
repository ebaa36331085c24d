import { LIMITS } from '../../scene/document.ts';
import { deflate, inflate } from './deflate.ts';
import { damagedLink } from './errors.ts';
import { sha256Of } from '../sha256.ts';

const LENGTH_BYTES = 4;

/** Each file after its length, deflated together. They need no names: the document knows them by hash. */
export function packFiles(files: readonly Blob[]): Promise<Uint8Array<ArrayBuffer>> {
  return deflate(new Blob(files.flatMap((file) => [Uint32Array.of(file.size), file])));
}

/** By hash. */
export async function unpackFiles(packed: Uint8Array<ArrayBuffer>): Promise<Map<string, Blob>> {
  const view = new DataView(await inflate(packed));
  const files = new Map<string, Blob>();
  for (let at = 0, count = 1; at < view.byteLength; count++) {
    const start = at + LENGTH_BYTES;
    at = start <= view.byteLength ? start + view.getUint32(at, true) : Infinity;
    if (at > view.byteLength || count > LIMITS.filesPerAsset) throw damagedLink();
    const bytes = view.buffer.slice(start, at);
    files.set(await sha256Of(bytes), new Blob([bytes]));
  }
  return files;
}
