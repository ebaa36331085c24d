import pLimit from 'p-limit';
import { baseName, folderOf, joinPaths } from '../../formats/source.ts';
import type { JobContext, WorkControl } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { groupInWorker } from '../../ops/open-in-worker.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob, withName } from '../../runtime/jobs.ts';
import { LIMITS } from '../../scene/document.ts';
import { download, sideFileUrl } from '../../runtime/downloads/download.ts';
import { LfsError } from '../../runtime/downloads/git-lfs.ts';
import type { OpenOptions } from '../add-asset.ts';
import type { Workbench } from '../workbench.ts';
import { describeNames, openGathered, type Gather, type Import, type Opened } from './open-files.ts';
import { rawUrl } from './raw-url.ts';
import { takeForScene } from './scene-drops.ts';

/** Chrome fails a page's requests once a few thousand are waiting. */
const inTurn = pLimit(64);

/** Downloads each address with the side files that it names, and opens them all like one drop. */
export function openUrls(workbench: Workbench, urls: readonly string[], options?: OpenOptions): Promise<Opened> {
  const gather: Gather = async (context, refuse) => {
    const steps = splitJob(
      context,
      urls.map(() => 1),
    );
    const found = urls.map((url, index) =>
      fetchAsset(workbench, url, steps[index]).catch((error: unknown) => {
        refuse(withName(nameOf(url), error));
        return [];
      }),
    );
    return (await Promise.all(found)).flat();
  };
  return openGathered(workbench, describeNames(urls.map(nameOf)), gather, 0.7, options);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    // A bare percent sign stands for itself.
    return part;
  }
}

/** It keeps its folders, since a side file may lie above the entry. */
function pathOf(address: URL): string {
  const parts = address.pathname.split('/').filter(Boolean);
  return parts.map((part) => decoded(part).replaceAll('/', '%2F')).join('/') || address.host;
}

const nameOf = (url: string): string =>
  (URL.canParse(url, location.href) && baseName(pathOf(new URL(url, location.href)))) || url;

async function fetchAsset(workbench: Workbench, url: string, context: JobContext): Promise<Import[]> {
  const address = URL.canParse(url, location.href) ? rawUrl(new URL(url, location.href)) : undefined;
  if (!address || !/^https?:$/.test(address.protocol)) throw new Error('this is not an http or https address');
  if (address.href.length > LIMITS.urlLength) throw new Error(`the address has over ${LIMITS.urlLength} characters`);
  const entry = pathOf(address);
  const file: SourceFile = { path: entry, blob: await inTurn(download, address, context) };
  if ((await takeForScene(workbench, [file], context.signal)).length === 0) return [];
  const { signal } = context;
  const { needed, isStreamable } = await runInWorker('sideFiles', file, { signal });
  if (!isStreamable) return [await withSideFiles(address, file, needed, { signal })];
  const name = baseName(folderOf(entry)) || address.host;
  return [{ name, entry, files: [file], url: address.href, options: { streamed: true } }];
}

/** Downloads what `entry`, which lies at `address`, names in `paths`, and what those files name in turn. */
async function withSideFiles(
  address: URL,
  entry: SourceFile,
  paths: readonly string[],
  { signal }: WorkControl,
): Promise<Import> {
  const files = [entry];
  const asked = new Set([entry.path]);
  const fetchSideFile = async (path: string): Promise<void> => {
    try {
      files.push({ path, blob: await inTurn(download, sideFileUrl(address.href, entry.path, path), { signal }) });
    } catch (error) {
      // The reader knows whether it can do without the file, and names it in a warning or an error.
      signal?.throwIfAborted();
      if (error instanceof LfsError) files.push({ path, blob: error.pointer });
    }
  };
  // The loop reaches the files that it adds, as a material library names textures in turn.
  for (const file of files) {
    const named = (file === entry ? paths : (await runInWorker('sideFiles', file, { signal })).needed).map((path) =>
      joinPaths(folderOf(file.path), path),
    );
    const fresh = named.filter((path) => !asked.has(path));
    for (const path of fresh) asked.add(path);
    if (asked.size > LIMITS.filesPerAsset) throw new Error(`it names over ${LIMITS.filesPerAsset} files`);
    await Promise.all(fresh.map(fetchSideFile));
  }
  const { assets, refused } = await groupInWorker(files, { pictures: true, panoramas: true }, signal);
  const asset = assets.find((candidate) => candidate.entry === entry.path);
  if (!asset) throw refused[0] ?? new Error('it holds nothing that Tessera can open');
  return { ...asset, url: address.href };
}
