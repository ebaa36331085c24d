import { FormatError, naming } from '../formats/format-error.ts';
import { DROPPED_SPLATS, formatCount } from '../formats/limits.ts';
import { extensionOf, type AssetFiles } from '../formats/source.ts';
import { union } from '../geometry/maths/bounds.ts';
import { joinModels } from '../geometry/models/join-models.ts';
import type { Model } from '../geometry/models/model.ts';
import { ONE_PART } from '../geometry/models/parts.ts';
import type { Splats } from '../geometry/splats/splats.ts';
import type { WorkControl } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import type { GroupedFiles, GroupOptions } from './group-files.ts';
import { expectParts, runInWorker } from './worker/pool.ts';

/** Only these fields are sent: a caller's object may carry more, which need not be cloneable. */
const plain = (files: readonly SourceFile[]): SourceFile[] => files.map(({ path, blob }) => ({ path, blob }));

/** Even without SH, a smaller PLY has only a page or two of splats. */
const LARGE_BYTES = 100e6;

/** By names and sizes alone. Each part of a SOG has a JSON file. */
function likelyParts(files: readonly SourceFile[]): number {
  const plyBytes = files.reduce((sum, { path, blob }) => sum + (extensionOf(path) === 'ply' ? blob.size : 0), 0);
  return Math.max(Math.ceil(plyBytes / LARGE_BYTES), files.filter(({ path }) => extensionOf(path) === 'json').length);
}

/** Nothing, if they lie so far out that each was stored about a middle of its own. */
function joinPages(sets: readonly Splats[]): Splats[] | undefined {
  if (sets.some(({ origin }) => origin.some(Boolean))) return undefined;
  return [
    sets.reduce((all, set) => ({
      ...all,
      count: all.count + set.count,
      dropped: all.dropped + set.dropped,
      pages: [...all.pages, ...set.pages],
      bounds: union(all.bounds, set.bounds),
      coreBounds: union(all.coreBounds, set.coreBounds),
    })),
  ];
}

/** Nothing, unless the asset is in parts and they all open. Reading it in one go is what names a fault. */
async function openSideBySide(asset: AssetFiles, { signal, onProgress }: WorkControl): Promise<Model | undefined> {
  const failed = new AbortController();
  try {
    const { parts, arePages, warnings } = await runInWorker('split', asset, { signal });
    if (parts.length < 2) return undefined;
    const shares = parts.map(() => 0);
    const open = (part: AssetFiles, index: number): Promise<Model> =>
      runInWorker('open', part, {
        isPart: true,
        signal: AbortSignal.any([failed.signal, signal ?? []].flat()),
        onProgress(share) {
          shares[index] = share;
          onProgress?.(shares.reduce((sum, each) => sum + each) / parts.length);
        },
      });
    const model = joinModels(await Promise.all(parts.map(open)));
    const splats = arePages ? joinPages(model.splats) : model.splats;
    const dropped = model.splats.reduce((sum, set) => sum + set.dropped, 0);
    const others = model.warnings.filter((warning) => !warning.startsWith(DROPPED_SPLATS));
    if (dropped > 0) others.push(`${DROPPED_SPLATS}: ${formatCount(dropped)}.`);
    const whole = { parts: ONE_PART, warnings: [...new Set([...warnings, ...others])] };
    return splats && { ...model, ...whole, splats: splats.map((set) => ({ ...set, part: 0 })) };
  } catch {
    failed.abort();
    return undefined;
  }
}

/** `openAsset` off the main thread, for browsers. Cancelling stops the work at once. */
export function openInWorker(given: AssetFiles, options: WorkControl = {}): Promise<Model> {
  const { name, entry, files, isStored } = given;
  const asset = { name, entry, files: plain(files), isStored, options: given.options };
  const mayHaveParts = likelyParts(files) > 1;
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
  expectParts(likelyParts(files));
  const { assets, refused } = await runInWorker('group', { files: plain(files), options }, { signal });
  return { assets, refused: refused.map(({ fileName, reason }) => new FormatError(fileName, reason)) };
}
