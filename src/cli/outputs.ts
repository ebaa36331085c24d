import { randomUUID } from 'node:crypto';
import { access, constants, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { OptionSpec } from './arguments.ts';
import { concerning, UsageError } from './errors.ts';
import { fileLedger, targetOf } from './file-ledger.ts';

export interface Output {
  readonly path: string;
  readonly content: Uint8Array | Blob;
}

/** `-o`, for a command that writes the format that the name ends in. */
export function outputOption(extensions: readonly string[]): OptionSpec {
  return { short: 'o', value: 'OUT', help: `Ends in ${extensions.map((name) => `.${name}`).join(', ')}` };
}

/**
 * Fails now, not after the work, if `path` cannot be written. Returns which of `extensions` ("png") it has.
 * Call it before looking for the inputs, which are then refused if one of them is this file.
 */
export async function checkOutput<const T extends string>(path: string, extensions: readonly T[]): Promise<T> {
  // The longest wins: "compressed.ply" over "ply".
  const extension = extensions
    .toSorted((a, b) => b.length - a.length)
    .find((candidate) => path.toLowerCase().endsWith(`.${candidate}`));
  if (!extension)
    throw new UsageError(`${path}: the name must end in ${extensions.map((name) => `.${name}`).join(' or ')}`);
  await concerning(`${path}: cannot be written`, async () => {
    if ((await stat(path).catch(() => undefined))?.isDirectory()) throw new Error('it is a folder');
    await access(dirname(resolve(path)), constants.W_OK);
  });
  await fileLedger.addOutput(path);
  return extension;
}

/** Writes each output beside its place, and renames them only once all are whole. */
export async function writeOutputs(outputs: readonly Output[]): Promise<void> {
  const staged = await Promise.all(
    outputs.map(async (output) => {
      const target = await concerning(output.path, () => targetOf(output.path));
      return { ...output, target, partial: join(dirname(target), `.tessera-${randomUUID()}.part`) };
    }),
  );
  try {
    for (const { path, partial, content } of staged) {
      await concerning(path, () => writeFile(partial, content instanceof Blob ? content.stream() : content));
    }
    for (const { path, partial, target } of staged) await concerning(path, () => rename(partial, target));
    for (const { path } of staged) await fileLedger.noteWritten(path);
  } finally {
    await Promise.all(staged.map(({ partial }) => rm(partial, { force: true })));
  }
}
