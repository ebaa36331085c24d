import { FormatError, naming } from '../formats/format-error.ts';
import { extensionOf, type AssetFiles, type SourceFile } from '../formats/source.ts';
import { joinModels } from '../geometry/join-models.ts';
import type { Model } from '../geometry/model.ts';
import type { GroupedFiles, GroupOptions } from './group-files.ts';
import type { OpenOptions } from './open.ts';
import { runInWorker } from './worker/pool.ts';

/** Only these fields are sent: a caller's object may carry more, which need not be cloneable. */
const plain = (files: readonly SourceFile[]): SourceFile[] => files.map(({ path, blob }) => ({ path, blob }));

/** Nothing, unless the asset is in parts and they all open. Reading it in one go is what names a fault. */
async function openSideBySide(asset: AssetFiles, { signal, onProgress }: OpenOptions): Promise<Model | undefined> {
  const failed = new AbortController();
  try {
    const { parts, warnings } = await runInWorker('split', asset, { signal });
    if (parts.length < 2) return undefined;
    const shares = parts.map(() => 0);
    const open = (part: AssetFiles, index: number): Promise<Model> =>
      runInWorker('open', part, {
        signal: AbortSignal.any([failed.signal, signal ?? []].flat()),
        onProgress(share) {
          shares[index] = share;
          onProgress?.(shares.reduce((sum, each) => sum + each) / parts.length);
        },
      });
    const model = joinModels(await Promise.all(parts.map(open)));
    return { ...model, warnings: [...new Set([...warnings, ...model.warnings])] };
  } catch {
    failed.abort();
    return undefined;
  }
}

/** `openAsset` off the main thread, for browsers. Cancelling stops the work at once. */
export function openInWorker({ name, entry, files }: AssetFiles, options: OpenOptions = {}): Promise<Model> {
  const asset = { name, entry, files: plain(files) };
  const mayHaveParts = files.filter(({ path }) => extensionOf(path) === 'json').length > 1;
  const opening = naming(
    name,
    async () => (mayHaveParts && (await openSideBySide(asset, options))) || runInWorker('open', asset, options),
  );
  return opening.finally(() => options.signal?.throwIfAborted());
}

/** `groupFiles` off the main thread: it parses a glTF's JSON and searches a whole OBJ for the files that they name. */
export async function groupInWorker(
  files: readonly SourceFile[],
  options: GroupOptions,
  signal?: AbortSignal,
): Promise<GroupedFiles> {
  const { assets, refused } = await runInWorker('group', { files: plain(files), options }, { signal });
  return { assets, refused: refused.map(({ fileName, reason }) => new FormatError(fileName, reason)) };
}
