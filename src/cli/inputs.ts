import { stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import pLimit from 'p-limit';
import { FormatError } from '../formats/format-error.ts';
import { isProjectPath, type AssetFiles } from '../formats/source.ts';
import type { Team } from '../formats/team/team.ts';
import type { Model } from '../geometry/models/model.ts';
import type { WorkControl } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { groupFiles, type GroupOptions } from '../ops/group-files.ts';
import { openAsset, openStreams, type StreamedModel } from '../ops/open.ts';
import { diskBlob, filesUnder, withSideFiles } from './disk-files.ts';
import { causeOf, concerning } from './errors.ts';
import { fileLedger, isInside } from './file-ledger.ts';
import { note, progress, progressShare } from './terminal.ts';

export interface DiskFile extends SourceFile {
  /** Absolute. */
  readonly diskPath: string;
}

/** One FILE of the command line. A folder may hold several assets. */
export interface Input {
  /** As the user typed it. */
  readonly name: string;
  readonly assets: readonly AssetFiles[];
  /** All that the assets need. */
  readonly files: readonly DiskFile[];
  readonly refused: readonly FormatError[];
}

export interface InputOptions extends GroupOptions {
  /** Whether the first input may be a project file, for a command that opens its inputs in the page. */
  readonly project?: boolean;
  /** Whether a streamed SOG comes with all its levels, and is marked as streamed. Otherwise it has only its finest. */
  readonly streams?: boolean;
}

/** A file that stands alone, such as an array or a list of cameras. */
export async function plainInput(path: string): Promise<DiskFile> {
  await fileLedger.addInputs([path]);
  return { path, diskPath: resolve(path), blob: await concerning(path, () => diskBlob(path)) };
}

/** Files that the command reads, by their paths under `root`. */
export async function diskFiles(root: string, diskPaths: readonly string[]): Promise<DiskFile[]> {
  await fileLedger.addInputs(diskPaths);
  return candidateFiles(root, diskPaths);
}

/** As `diskFiles`, for files that may turn out not to be needed. */
async function candidateFiles(root: string, diskPaths: readonly string[]): Promise<DiskFile[]> {
  const files: DiskFile[] = [];
  for (const diskPath of diskPaths) {
    const blob = await concerning(basename(diskPath), () => diskBlob(diskPath));
    files.push({ path: relative(root, diskPath).replaceAll(sep, '/'), blob, diskPath });
  }
  return files;
}

/** The deepest folder at or above `folder` that holds all of `paths`. */
function commonFolder(folder: string, paths: readonly string[]): string {
  const holdsAll = paths.every((path) => relative(folder, path).split(sep)[0] !== '..');
  return holdsAll ? folder : commonFolder(dirname(folder), paths);
}

async function findInput(
  name: string,
  options?: InputOptions,
  isWanted: (path: string) => boolean = () => true,
): Promise<Input> {
  const path = resolve(name);
  const isFolder = (await stat(name)).isDirectory();
  const diskPaths = isFolder ? (await filesUnder(path)).filter(isWanted) : await withSideFiles(path, options?.streams);
  // Paths end up in links, so they hold no more of the user's folders than they must. A SOG is named after its own.
  const namedByFolder = !isFolder && /^(lod-)?meta\.json$/i.test(basename(path));
  const root = commonFolder(dirname(namedByFolder ? dirname(path) : path), diskPaths);

  const found = await candidateFiles(root, diskPaths);
  const { assets: grouped, refused } = await groupFiles(found, options);
  const assets = grouped.map((asset): AssetFiles =>
    options?.streams && asset.allLevels ? { ...asset, files: asset.allLevels, options: { streamed: true } } : asset,
  );
  const needed = new Set(assets.flatMap(({ files }) => files.map((file) => file.path)));
  return { name, assets, files: found.filter((file) => needed.has(file.path)), refused };
}

/** A reader's error, under the name that the user gave. */
function asTyped(input: Input, error: unknown): unknown {
  if (!(error instanceof FormatError)) return error;
  const cause = error.fileName === basename(resolve(input.name)) ? error.reason : error.message;
  return new Error(`${input.name}: ${cause}`, { cause: error });
}

/** Sorts the command line's files and folders into assets, from their headers alone. Each must give at least one. */
export async function findInputs(names: readonly string[], options?: InputOptions): Promise<Input[]> {
  const project = options?.project && isProjectPath(names[0]) ? names[0] : undefined;
  if (project !== undefined) {
    const files = [{ ...(await plainInput(project)), path: basename(resolve(project)) }];
    return [
      { name: project, assets: [], files, refused: [] },
      ...(await findInputs(names.slice(1), { ...options, project: false })),
    ];
  }
  const misplaced = names.find(isProjectPath);
  if (misplaced !== undefined)
    throw new Error(
      `${misplaced}: a project file opens in the page, or as the first file of render, video, raycast or publish`,
    );

  const inputs: Input[] = [];
  for (const name of names) inputs.push(await concerning(name, () => findInput(name, options)));

  // A shell's "model.*" also names side files.
  const needed = new Set(inputs.flatMap(({ files }) => files.map(({ diskPath }) => diskPath)));
  await fileLedger.addInputs([...needed]);
  for (const input of inputs) {
    if (input.assets.length > 0) for (const { message } of input.refused) note(`Warning: passed over ${message}`);
    else if (!needed.has(resolve(input.name))) {
      throw asTyped(input, input.refused[0] ?? new Error(`${input.name}: it holds no model`));
    }
  }
  return inputs.filter(({ assets }) => assets.length > 0);
}

/** An input whose files were found elsewhere, as those of a job are. */
export async function inputOf(name: string, files: readonly DiskFile[]): Promise<Input> {
  if (files.length === 1 && isProjectPath(files[0].path)) return { name, files, assets: [], refused: [] };
  const input = { name, files, ...(await groupFiles(files, { panoramas: true })) };
  if (input.assets.length === 0) throw asTyped(input, input.refused[0] ?? new Error(`${name}: it holds no model`));
  return input;
}

export interface OneModel {
  readonly input: Input;
  /** Its name, under the subfolders that it lies in within an input folder. */
  readonly place: string;
}

/** Every model as an input of its own, and why some files could not be used. Folders are read without `outputFolder`. */
export async function findEachInput(
  names: readonly string[],
  outputFolder: string,
): Promise<{ models: OneModel[]; failures: string[] }> {
  const [found, failures] = [[] as Input[], new Map<string, string>()];
  for (const name of names) {
    const outputsInside = resolve(name) !== resolve(outputFolder) && isInside(resolve(name), resolve(outputFolder));
    await concerning(name, () =>
      findInput(name, {}, (path) => !(outputsInside && isInside(resolve(outputFolder), path))),
    ).then(
      (input) => found.push(input),
      (error: unknown) => failures.set(resolve(name), causeOf(error)),
    );
  }
  const models = new Map<string, OneModel>();
  for (const input of found) {
    const byPath = new Map(input.files.map((file) => [file.path, file]));
    for (const asset of input.assets) {
      const { diskPath } = byPath.get(asset.entry)!;
      // A SOG that is a folder is named after that.
      const own = asset.name === basename(diskPath) ? diskPath : dirname(diskPath);
      const within = relative(resolve(input.name), own);
      const isInFolder = within !== '' && isInside(resolve(input.name), own);
      const files = asset.files.map(({ path }) => byPath.get(path)!);
      const name = isInFolder ? join(input.name, within) : input.name;
      models.set(diskPath, {
        input: { name, assets: [asset], files, refused: [] },
        place: isInFolder ? within.replaceAll(sep, '/') : asset.name,
      });
    }
    for (const [at, error] of input.refused.entries())
      failures.set(
        input.assets.length === 0 && at === 0 ? resolve(input.name) : error.message,
        causeOf(asTyped(input, error)),
      );
  }
  // A shell's "model.*" also names side files.
  const needed = found.flatMap(({ files }) => files.map(({ diskPath }) => diskPath));
  for (const path of needed) failures.delete(path);
  await fileLedger.addInputs(needed);
  return { models: [...models.values()], failures: [...failures.values()] };
}

export function onlyAsset({ name, assets }: Input): AssetFiles {
  if (assets.length > 1) throw new Error(`${name}: it holds ${assets.length} models; name one`);
  return assets[0];
}

async function reading<T>(
  input: Input,
  asset: AssetFiles,
  open: (asset: AssetFiles, options: WorkControl) => Promise<T>,
): Promise<T> {
  const onProgress = (share: number): void => progressShare(`Reading ${asset.name}`, share);
  try {
    return await open(asset, { onProgress });
  } catch (error) {
    throw asTyped(input, error);
  } finally {
    progress('');
  }
}

/** Reads one of an input's assets here in Node. */
export const readModel = (input: Input, asset: AssetFiles): Promise<Model> => reading(input, asset, openAsset);

/** The same for every asset of the inputs, in their order, with the splats still to be read. The team decodes several at once. */
export async function* readStreams(
  inputs: readonly Input[],
  everyone: Team,
): AsyncGenerator<StreamedModel & { readonly input: Input; readonly asset: AssetFiles }> {
  const all = inputs.flatMap((input) => input.assets.map((asset) => ({ input, asset })));
  const team: Team = { ...everyone, hire: (pieces) => everyone.hire(pieces * all.length) };
  const inTurn = pLimit(team.size);
  const opening = all.map(({ input, asset }) =>
    inTurn(() => reading(input, asset, (files, control) => openStreams(files, { ...control, team }))),
  );
  // A failure is thrown in its turn.
  for (const each of opening) each.catch(() => inTurn.clearQueue());
  for (const [index, each] of opening.entries()) yield { ...all[index], ...(await each) };
}
