import { randomUUID } from 'node:crypto';
import { access, constants, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import type { OptionSpec } from './arguments.ts';
import { concerning, UsageError } from './errors.ts';
import { fileLedger, targetOf } from './file-ledger.ts';
import type { PutFile } from './output-folder.ts';
import { temporary } from './temporary-paths.ts';

export interface Output {
  readonly path: string;
  readonly content: Uint8Array | Blob;
}

/** `-o`, for a command that writes the format that the name ends in. */
export function outputOption(extensions: readonly string[]): OptionSpec {
  return { short: 'o', value: 'OUT', help: `Ends in ${extensions.map((name) => `.${name}`).join(', ')}` };
}

/** Which of `extensions` a name ends in. */
export function formatOfOutput<const T extends string>(path: string, extensions: readonly T[]): T {
  // The longest wins: "compressed.ply" over "ply".
  const extension = extensions
    .toSorted((a, b) => b.length - a.length)
    .find((candidate) => path.toLowerCase().endsWith(`.${candidate}`));
  if (!extension)
    throw new UsageError(`${path}: the name must end in ${extensions.map((name) => `.${name}`).join(' or ')}`);
  return extension;
}

/**
 * Fails now, not after the work, if `path` cannot be written. Returns which of `extensions` ("png") it has.
 * Call it before looking for the inputs, which are then refused if one of them is this file.
 */
export async function checkOutput<const T extends string>(path: string, extensions: readonly T[]): Promise<T> {
  const extension = formatOfOutput(path, extensions);
  await concerning(`${path}: cannot be written`, async () => {
    if ((await stat(path).catch(() => undefined))?.isDirectory()) throw new Error('it is a folder');
    await access(dirname(resolve(path)), constants.W_OK);
  });
  await fileLedger.addOutput(path);
  return extension;
}

/**
 * Gives `work` a sink that writes each file beside its place, and renames them only once `work` has succeeded. `pathOf` tells
 * the place from the file's name, or returns undefined for a name that is not expected.
 */
export async function withOutputs<Result>(
  pathOf: (name: string) => string | undefined | Promise<string | undefined>,
  work: (put: PutFile) => Promise<Result>,
): Promise<Result> {
  const staged: { path: string; target: string; partial: string; remove: () => Promise<void> }[] = [];
  try {
    const result = await work(async (name, content) => {
      const path = await pathOf(name);
      if (path === undefined) throw new Error(`${name}: it is no output of this command`);
      await concerning(path, async () => {
        const target = await targetOf(path);
        const partial = join(dirname(target), `.tessera-${randomUUID()}.part`);
        staged.push({ path, target, partial, remove: temporary(partial) });
        await writeFile(partial, content instanceof Blob ? content.stream() : content);
      });
    });
    for (const { path, partial, target } of staged) await concerning(path, () => rename(partial, target));
    for (const { path } of staged) await fileLedger.noteWritten(path);
    return result;
  } finally {
    await Promise.all(staged.map(({ remove }) => remove()));
  }
}

export const writeOutputs = (outputs: readonly Output[]): Promise<void> =>
  withOutputs(
    (path) => path,
    async (put) => {
      for (const { path, content } of outputs)
        await put(path, content instanceof Blob ? content : Readable.from([content]));
    },
  );
