import { messageOf } from '../../formats/format-error.ts';
import { sizeBehindPointer } from '../../formats/lfs-pointer.ts';

/** GitHub has only a pointer to the file, and its media host did not supply the data. */
export class LfsError extends Error {
  override readonly name = 'LfsError';
  readonly pointer: Blob;

  constructor(pointer: Blob, cause: unknown) {
    super(`it is kept in Git LFS, and GitHub did not supply its data: ${messageOf(cause)}`, { cause });
    this.pointer = pointer;
  }
}

/** Returns `blob`, which came from `address`. If it is GitHub's pointer to a file in Git LFS, returns that file. */
export async function followLfsPointer(blob: Blob, address: URL, get: (address: URL) => Promise<Blob>): Promise<Blob> {
  const size = address.hostname === 'raw.githubusercontent.com' ? await sizeBehindPointer(blob) : undefined;
  if (size === undefined) return blob;
  try {
    const data = await get(new URL(`https://media.githubusercontent.com/media${address.pathname}${address.search}`));
    if (data.size !== size) throw new Error(`it sent ${data.size} bytes, and the pointer names ${size}`);
    return data;
  } catch (error) {
    if (error instanceof Error && error.name === 'AbortError') throw error;
    throw new LfsError(blob, error);
  }
}
