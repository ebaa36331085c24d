import type { SourceFile } from '../geometry/work/source-file.ts';
import { messageOf, quote, refuse } from './format-error.ts';
import { baseName, type AssetFiles } from './source.ts';

/** Git LFS keeps a pointer below this size. */
export const MAX_POINTER_BYTES = 1024;

const POINTER = /^version https:\/\/git-lfs.*\noid sha256:[0-9a-f]{64}\r?\nsize (\d+)\s*$/s;

/** The size of the file that a Git LFS pointer stands for. Returns undefined for any other content. */
export async function sizeBehindPointer(blob: Blob): Promise<number | undefined> {
  const size = blob.size < MAX_POINTER_BYTES ? POINTER.exec(await blob.text())?.[1] : undefined;
  return size === undefined ? undefined : Number(size);
}

/**
 * Gives `read` the files of an asset, less the side files that are only Git LFS pointers, so that none is read as data.
 * Each is named in a warning, or in the refusal if `read` cannot do without it.
 */
export async function withoutLfsPointers<T>(
  { entry, files }: AssetFiles,
  warn: (message: string) => void,
  read: (files: readonly SourceFile[]) => Promise<T>,
): Promise<T> {
  const [real, pointers]: SourceFile[][] = [[], []];
  for (const file of files) {
    const isPointer = file.path !== entry && (await sizeBehindPointer(file.blob)) !== undefined;
    (isPointer ? pointers : real).push(file);
  }
  const fault = ({ path }: SourceFile): string =>
    `${quote(baseName(path))} is a Git LFS pointer. Fetch the real file with "git lfs pull"`;
  for (const pointer of pointers) warn(`${fault(pointer)}.`);
  try {
    return await read(real);
  } catch (error) {
    const needed = pointers.find(({ path }) => messageOf(error).includes(baseName(path)));
    if (needed) refuse(fault(needed));
    throw error;
  }
}
