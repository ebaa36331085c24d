/** A model that a step writes. An OBJ brings its MTL and its pictures, which go beside it. */
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isSideFileOf } from '../formats/obj/write-mtl.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import type { ObjOptions } from '../ops/export-obj.ts';
import type { Arguments, OptionSpec } from './arguments.ts';
import { UsageError } from './errors.ts';
import type { PutFile } from './output-folder.ts';
import { checkOutput, formatOfOutput, withOutputs } from './outputs.ts';

export const NAME_OPTION: OptionSpec = { value: 'NAME', help: "The output's name, without its folder" };

/** A step's `--name`, with the format that it ends in. */
export function readName<const Format extends string>(
  args: Arguments<'name'>,
  formats: readonly Format[],
): { name: string; format: Format } {
  const name = args.required('name');
  if (name !== basename(name)) throw new UsageError('--name must not hold a folder');
  return { name, format: formatOfOutput(name, formats) };
}

const objStem = (path: string): string | undefined => /^(.*)\.obj$/is.exec(basename(path))?.[1];

/** Gathers the side files of an OBJ while it is written. Returns undefined for any other format. */
export function sideFilesOf(
  path: string,
): (NonNullable<ObjOptions['sideFiles']> & { readonly files: SourceFile[] }) | undefined {
  const [stem, files] = [objStem(path), [] as SourceFile[]];
  return stem === undefined ? undefined : { stem, files, add: (more) => files.push(...more) };
}

export async function putModel(
  put: PutFile,
  path: string,
  blob: Blob,
  side?: { files: readonly SourceFile[] },
): Promise<void> {
  for (const file of [...(side?.files ?? []), { path: basename(path), blob }]) await put(file.path, file.blob);
}

function isSideFile(path: string, name: string): boolean {
  const stem = objStem(path);
  return stem !== undefined && name === basename(name) && isSideFileOf(stem, name);
}

const checkSideFile = (path: string, name: string): Promise<string> =>
  checkOutput(join(dirname(path), name), [name.split('.').at(-1)!.toLowerCase()]);

/** As `checkOutput`, for the side files that an earlier run may have left. Returns their names. */
export async function checkEarlierSideFiles(path: string): Promise<string[]> {
  const names = objStem(path) === undefined ? [] : await readdir(dirname(path)).catch(() => []);
  const earlier = names.filter((name) => isSideFile(path, name));
  for (const name of earlier) await checkSideFile(path, name);
  return earlier;
}

/** `checked` are the side files that have been checked already. */
export const withModelOutput = <Result>(
  path: string,
  work: (put: PutFile) => Promise<Result>,
  checked: readonly string[] = [],
): Promise<Result> =>
  withOutputs(async (name) => {
    if (name === basename(path)) return path;
    if (!isSideFile(path, name)) return undefined;
    if (!checked.includes(name)) await checkSideFile(path, name);
    return join(dirname(path), name);
  }, work);
