import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { concerning } from './errors.ts';
import type { Input } from './inputs.ts';
import { temporary } from './temporary-paths.ts';

export interface FolderOutput {
  readonly folder: string;
  /** The file by which the result is opened. It is put in place last. */
  readonly entry: string;
  /** Gives the names in the folder that belong to an earlier result of the same kind, which is replaced. */
  readonly earlier: (names: readonly string[]) => Promise<readonly string[]>;
  readonly inputs: readonly Input[];
}

/** Writes a file of the result, by its path in the folder. */
export type PutFile = (path: string, content: Blob | AsyncIterable<Uint8Array>) => Promise<void>;

/**
 * Has `fill` write into a hidden folder, and moves the files into place once all are whole. Whatever else the folder holds
 * stays, and a name that is taken by something else is refused.
 */
export async function writeFolder<Result>(
  { folder, entry, earlier, inputs }: FolderOutput,
  fill: (put: PutFile) => Promise<Result>,
): Promise<Result> {
  const staging = resolve(folder, `.tessera-${randomUUID()}.part`);
  const removeStaging = temporary(staging);
  const firstMade = await concerning(`${folder}: cannot be written`, () => mkdir(staging, { recursive: true }));
  try {
    const [names, root] = [await readdir(folder), await realpath(folder)];
    const replaced = new Set(await earlier(names));
    for (const { diskPath } of inputs.flatMap(({ files }) => files)) {
      if (replaced.has(relative(root, await realpath(diskPath)).split(sep)[0]))
        throw new Error(
          `${folder}: ${relative('', diskPath)} is an input, and would be written over. Choose another folder`,
        );
    }
    const requireFree = (name: string): void => {
      if (names.includes(name) && !replaced.has(name))
        throw new Error(
          `${join(folder, name)}: it is in the way, and is not part of an earlier result. Choose another folder`,
        );
    };
    requireFree(entry);
    const result = await fill(async (path, content) => {
      const parts = path.split('/');
      if (parts.some((part) => !/^[\w-][\w.-]*$/.test(part))) throw new Error(`${path} is no name for a file`);
      requireFree(parts[0]);
      await concerning(join(folder, path), async () => {
        await mkdir(dirname(join(staging, path)), { recursive: true });
        await writeFile(join(staging, path), content instanceof Blob ? content.stream() : content);
      });
    });
    await concerning(folder, async () => {
      for (const name of replaced) await rm(join(folder, name), { recursive: true, force: true });
      const written = (await readdir(staging)).filter((name) => name !== entry);
      for (const name of [...written, entry]) await rename(join(staging, name), join(folder, name));
    });
    return result;
  } finally {
    await removeStaging();
    // The folders that were made for a result go again if there is none.
    for (let made = dirname(staging); made.length >= firstMade!.length; made = dirname(made))
      await rmdir(made).catch(() => undefined);
  }
}
