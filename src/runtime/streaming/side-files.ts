/** Gets the files of a streamed asset, which may be at hand, in a store or at an address. */
import pLimit from 'p-limit';
import { FileIndex } from '../../formats/file-index.ts';
import { naming } from '../../formats/format-error.ts';
import { levelsOf, readLevelTree } from '../../formats/sog/levels.ts';
import { readSogMeta, sogTextureNames, type SogMeta } from '../../formats/sog/meta.ts';
import { baseName, folderOf, joinPaths } from '../../formats/source.ts';
import type { JobContext, WorkControl } from '../../geometry/work/control.ts';
import { onceForEach } from '../../geometry/work/once-for-each.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { download, sideFileUrl } from '../downloads/download.ts';
import { splitJob, withName } from '../jobs.ts';

const SOGS_AT_ONCE = 4;

const indexOf = onceForEach(({ files }: AssetContent) => new FileIndex(files));

export const entryOf = ({ entry, files }: AssetContent): SourceFile => files.find(({ path }) => path === entry)!;

/** Of a file that the one at `from` names. */
export const pathBeside = (from: string, name: string): string => joinPaths(folderOf(from), name);

export async function fetchSideFile(content: AssetContent, path: string, control: WorkControl): Promise<SourceFile> {
  const { entry, url, fetchFile } = content;
  const held = indexOf(content).find({ ...entryOf(content), path }, { path: baseName(path) });
  if (held) return held;
  const { signal = new AbortController().signal, onProgress = () => {} } = control;
  try {
    const listed = await fetchFile?.(path, { signal, onProgress });
    if (listed) return { path, blob: listed };
    // A list of levels cannot send the page outside its own folder.
    const folder = joinPaths(folderOf(entry));
    const isBelow = folder ? path.startsWith(`${folder}/`) : !path.startsWith('..');
    if (url === undefined || !isBelow) throw new Error('it is missing');
    return { path, blob: await download(sideFileUrl(url, entry, path), control) };
  } catch (error) {
    throw withName(path, error);
  }
}

export interface FetchedSog {
  readonly meta: SogMeta;
  /** Its description, and then its pictures. */
  readonly files: readonly SourceFile[];
  /** By their names in `meta`. */
  readonly pictures: ReadonlyMap<string, Blob>;
}

export async function fetchSog(content: AssetContent, path: string, context: JobContext): Promise<FetchedSog> {
  const description = await fetchSideFile(content, path, { signal: context.signal });
  const meta = await naming(path, () => readSogMeta(description.blob));
  const names = [...new Set(sogTextureNames(meta))];
  const steps = splitJob(context, Array<number>(names.length).fill(1));
  const files = await Promise.all(
    names.map(async (name, at) => {
      const file = await fetchSideFile(content, pathBeside(path, name), steps[at]);
      steps[at].onProgress(1);
      return file;
    }),
  );
  return { meta, files: [description, ...files], pictures: new Map(names.map((name, at) => [name, files[at].blob])) };
}

/** The entry, with the files of the finest level or of every level. */
export async function fetchLevels(
  content: AssetContent,
  which: 'finest' | 'all' | number,
  context: JobContext,
): Promise<SourceFile[]> {
  const entry = entryOf(content);
  const levels = levelsOf(await readLevelTree(entry.blob));
  const names = [
    ...new Set((which === 'all' ? levels : [levels[which === 'finest' ? 0 : which]]).flatMap(({ paths }) => paths)),
  ];
  const failed = new AbortController();
  const signal = AbortSignal.any([context.signal, failed.signal]);
  const steps = splitJob({ ...context, signal }, Array<number>(names.length).fill(1));
  try {
    const sogs = await pLimit(SOGS_AT_ONCE).map(names, (name, at) => {
      signal.throwIfAborted();
      return fetchSog(content, pathBeside(entry.path, name), steps[at]);
    });
    return [entry, ...sogs.flatMap(({ files }) => files)];
  } finally {
    failed.abort();
  }
}
