import { openAsBlob } from 'node:fs';
import { access, constants, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { foldCase } from '../formats/source.ts';
import { sideFilePaths } from '../ops/side-files.ts';
import { concerning } from './errors.ts';
import { fileLedger } from './file-ledger.ts';

/** Far more than any capture holds. It stops a command that was pointed at a whole disk. */
const MAX_FOLDER_ENTRIES = 100_000;

/** A file's content, read only when asked for. */
export async function diskBlob(path: string): Promise<Blob> {
  const info = await stat(path);
  if (!info.isFile()) throw new Error('it is not an ordinary file');
  await access(path, constants.R_OK);
  const blob = await openAsBlob(path);
  // Node 20 keeps a blob's size in 32 bits.
  if (blob.size !== info.size) throw new Error(`Node ${process.version} cannot read files of 4 GiB or more`);
  return blob;
}

/**
 * The files under an input folder, apart from hidden ones and this command's earlier output. Links are followed, and each
 * folder is entered once.
 */
export async function filesUnder(root: string): Promise<string[]> {
  const [folders, files, entered] = [[root], [] as string[], new Set<string>()];
  for (const folder of folders) {
    const real = await realpath(folder);
    if (entered.has(real)) continue;
    entered.add(real);
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      if (entry.name.startsWith('.')) continue;
      const path = join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
      if (kind?.isDirectory()) folders.push(path);
      else if (kind?.isFile()) files.push(path);
    }
    if (folders.length + files.length > MAX_FOLDER_ENTRIES)
      throw new Error(`it holds over ${MAX_FOLDER_ENTRIES} files`);
  }
  return fileLedger.withoutEarlierOutputs(root, files);
}

type Lister = (folder: string) => Promise<string[]>;

/** Models made on Windows and macOS name their side files in any case. Hidden files are never side files. */
async function findFile(folder: string, relativePath: string, list: Lister): Promise<string | undefined> {
  let path = folder;
  for (const part of relativePath.split('/')) {
    const names = part.startsWith('.') ? ['..'] : await list(path);
    const name = names.find((other) => other === part) ?? names.find((other) => foldCase(other) === foldCase(part));
    if (name === undefined) return undefined;
    path = join(path, name);
  }
  return (await stat(path).catch(() => undefined))?.isFile() ? path : undefined;
}

/** A file, then those that it names, and those that they name. One that is missing is left for the reader to report. */
export async function withSideFiles(entry: string, allLevels?: boolean): Promise<string[]> {
  // A model may name thousands of textures in one folder.
  const listings = new Map<string, string[]>();
  const list: Lister = async (folder) => {
    const names = listings.get(folder) ?? (await readdir(folder).catch(() => []));
    listings.set(folder, names);
    return names;
  };
  const paths = new Set([entry]);
  for (const path of paths) {
    const name = basename(path);
    const blob = path === entry ? await diskBlob(path) : await concerning(name, () => diskBlob(path));
    for (const named of await sideFilePaths({ path: name, blob }, allLevels)) {
      const found =
        (await findFile(dirname(path), named, list)) ?? (await findFile(dirname(path), basename(named), list));
      if (found !== undefined) paths.add(found);
    }
  }
  return [...paths];
}
