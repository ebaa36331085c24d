import { is3mf, isNeededIn3mf } from '../formats/3mf/package.ts';
import { FileIndex } from '../formats/file-index.ts';
import { naming, namingEach, oneLine, quote, refuse } from '../formats/format-error.ts';
import { withoutLfsPointers } from '../formats/lfs-pointer.ts';
import { checkInflation, DROPPED_SPLATS, formatCount, maxInflatedBytes, MAX_ZIP_DEPTH } from '../formats/limits.ts';
import { stepOf, type Contents, type ReadContext } from '../formats/reader.ts';
import { READERS } from '../formats/readers.ts';
import { sniff } from '../formats/sniff.ts';
import type { AssetFiles, SourceFile } from '../formats/source.ts';
import { listZip } from '../formats/zip/directory.ts';
import { unzip } from '../formats/zip/unzip.ts';
import { joinModels } from '../geometry/models/join-models.ts';
import { EMPTY_MODEL, type Model } from '../geometry/models/model.ts';
import { packSplats } from '../geometry/splats/pack-splats.ts';
import type { Splats, SplatStream } from '../geometry/splats/splats.ts';
import { inUnitOf, MILLIMETRES_PER_METRE } from '../geometry/maths/units.ts';
import { groupFiles, isClutter } from './group-files.ts';
import { withReplacements } from './replaced-images.ts';

export interface OpenOptions {
  readonly signal?: AbortSignal;
  /** Is given the share done, rising from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

const MAX_WARNINGS = 20;

/** Zips within zips draw on the allowance of the outermost one. */
interface Unpacking {
  readonly depth: number;
  readonly allowance: { readonly limit: number; used: number };
}

/** Takes what one model file holds, while the file is still named in any error. */
type Consumer<T> = (contents: Contents & Pick<Model, 'usualMillimetresPerUnit'>, context: ReadContext) => Promise<T>;

async function readZip<T>(zip: Blob, context: ReadContext, consume: Consumer<T>, outer?: Unpacking): Promise<T[]> {
  const depth = (outer?.depth ?? 0) + 1;
  if (depth > MAX_ZIP_DEPTH) refuse(`it holds zips within zips more than ${MAX_ZIP_DEPTH} deep`);
  const entries = (await listZip(zip)).filter(({ path }) => !isClutter(path));
  const allowance = outer?.allowance ?? { limit: maxInflatedBytes(zip.size), used: 0 };
  for (const { bytes } of entries) allowance.used += bytes;
  checkInflation(allowance.used, allowance.limit);

  const unzipShare = entries.some(({ bytes, packedBytes }) => bytes > packedBytes) ? 0.3 : 0;
  if (is3mf(entries)) {
    const needed = entries.filter(({ path }) => isNeededIn3mf(path));
    const files = await unzip(zip, needed, stepOf(context, 0, unzipShare));
    const { read3mf } = await import('../formats/3mf/read.ts');
    return [await consume(await read3mf(files, stepOf(context, unzipShare, 1)), context)];
  }
  const unzipped = await unzip(zip, entries, stepOf(context, 0, unzipShare));
  const { assets, refused } = await groupFiles(unzipped, { asOne: true });
  if (assets.length === 0) refuse(`it holds no model that opens${refused[0] ? ` (${refused[0].message})` : ''}`);
  for (const { message } of refused) context.warn(`${message}.`);
  const results: T[] = [];
  const share = (1 - unzipShare) / assets.length;
  for (const [i, asset] of assets.entries()) {
    const step = stepOf(context, unzipShare + i * share, unzipShare + (i + 1) * share);
    results.push(...(await readEntry(asset, step, consume, { depth, allowance })));
  }
  return results;
}

function readEntry<T>(
  asset: AssetFiles,
  outer: ReadContext,
  consume: Consumer<T>,
  unpacking?: Unpacking,
): Promise<T[]> {
  const read = async (files: readonly SourceFile[]): Promise<T[]> => {
    const file: SourceFile =
      asset.files.find(({ path }) => path === asset.entry) ?? refuse(`${quote(asset.entry)} is missing`);
    if (file.blob.size === 0) refuse('it is empty');
    const context = { ...outer, files: new FileIndex(files) };
    const sniffed = await sniff(file);
    if (sniffed.kind !== 'model') {
      if (!sniffed.isPicture) refuse(sniffed.reason);
      const { readPicture } = await import('../formats/picture/read.ts');
      return [await consume(await readPicture(file, context), context)];
    }
    if (sniffed.format === 'zip') return readZip(file.blob, context, consume, unpacking);
    const reader = await READERS[sniffed.format]();
    const usual = sniffed.format === 'gltf' && { usualMillimetresPerUnit: MILLIMETRES_PER_METRE };
    return [await consume({ ...(await reader(file, context)), ...usual }, context)];
  };
  return naming(asset.name, () => withoutLfsPointers(asset, (message) => outer.warn(message), read));
}

/** Hands each model file of an asset to `consume`, with its splats not yet packed. A zip may hold several. */
export async function readAsset<T>(
  asset: AssetFiles,
  consume: Consumer<T>,
  { signal, onProgress }: OpenOptions = {},
): Promise<{ results: T[]; warnings: string[] }> {
  const warnings = new Set<string>();
  let reported = 0;
  const context: ReadContext = {
    files: new FileIndex([]),
    isStored: asset.isStored,
    warn: (message) => void warnings.add(oneLine(message)),
    withReplacements: (images) => withReplacements(images, asset.files),
    progress(share) {
      signal?.throwIfAborted();
      if (share < reported + 0.005 && share < 1) return;
      reported = share;
      onProgress?.(share);
    },
  };
  signal?.throwIfAborted();
  // A signal may carry any reason, which must come out as it is and not as a fault of the file.
  const results = await readEntry(asset, context, consume).finally(() => signal?.throwIfAborted());
  context.progress(1);
  const shown = [...warnings].slice(0, MAX_WARNINGS);
  if (warnings.size > shown.length) shown.push(`There are ${formatCount(warnings.size - shown.length)} more warnings.`);
  return { results, warnings: shown };
}

export interface StreamedModel {
  /** Without the splats. */
  readonly model: Model;
  readonly streams: readonly SplatStream[];
}

/** Takes one file's splats. It returns those that belong in the model, and how many sets it took in all. */
type SplatKeeper = (
  streams: NonNullable<Contents['splats']>,
  context: ReadContext,
) => Promise<{ splats: Splats[]; count: number }>;

async function readModel(asset: AssetFiles, keep: SplatKeeper, options?: OpenOptions): Promise<Model> {
  const toModel: Consumer<Model> = async ({ meshes, splats: streams = [], ...frame }, context) => {
    const { splats, count } = await keep(streams, context);
    if (count === 0 && !meshes?.placements.length) refuse('it holds no splats, triangles, lines or points');
    return { ...EMPTY_MODEL, lights: [], cameras: [], ...meshes, splats, ...frame };
  };
  const { results, warnings } = await readAsset(asset, toModel, options);
  const model = joinModels(results.map((each) => (each.millimetresPerUnit ? inUnitOf(each, results[0]) : each)));
  // Moving them together here would shift the edits and notes of a scene that was saved with this zip.
  if (!model.provenance?.georeference && results.some(({ provenance }) => provenance?.georeference))
    warnings.push(
      'Its models have different map offsets, which are not applied. Unzip it and convert the folder to join them.',
    );
  return { ...model, images: await withReplacements(model.images, asset.files), warnings };
}

/** Reads an asset on this thread. Throws a FormatError, "name: reason", or the signal's reason. */
export function openAsset(asset: AssetFiles, options?: OpenOptions): Promise<Model> {
  const pack: SplatKeeper = async (streams, context) => {
    const splats: Splats[] = [];
    let dropped = 0;
    for await (const stream of streams) {
      const packed = await packSplats(stream);
      dropped += packed.dropped;
      if (packed.count > 0) splats.push(packed);
    }
    if (dropped > 0) context.warn(`${DROPPED_SPLATS}: ${formatCount(dropped)}.`);
    return { splats, count: splats.length };
  };
  return readModel(asset, pack, options);
}

/** As `openAsset`, but splats keep the file's full precision, and are only decoded as their blocks are asked for. */
export async function openStreams(asset: AssetFiles, options?: OpenOptions): Promise<StreamedModel> {
  const streams: SplatStream[] = [];
  const setAside: SplatKeeper = async (found) => {
    const before = streams.length;
    for await (const stream of found)
      if (stream.count > 0) streams.push({ ...stream, blocks: namingEach(asset.name, stream.blocks) });
    return { splats: [], count: streams.length - before };
  };
  return { model: await readModel(asset, setAside, options), streams };
}
