import { FileIndex } from '../formats/file-index.ts';
import { namingEach, oneLine, refuse } from '../formats/format-error.ts';
import { DROPPED_SPLATS, formatCount } from '../formats/limits.ts';
import { ArrayPool } from '../formats/mesh/array-pool.ts';
import type { Contents, ReadContext } from '../formats/reader.ts';
import { formatOf } from '../formats/formats.ts';
import { PANORAMA_IS_NO_MODEL } from '../formats/sniff.ts';
import { baseName, type AssetFiles } from '../formats/source.ts';
import { inUnitOf, MILLIMETRES_PER_METRE } from '../geometry/maths/units.ts';
import type { EncodedImage } from '../geometry/looks/material.ts';
import { joinModels } from '../geometry/models/join-models.ts';
import { EMPTY_MODEL, type Model } from '../geometry/models/model.ts';
import { NO_PART } from '../geometry/models/parts.ts';
import { packSplats } from '../geometry/splats/pack-splats.ts';
import type { Splats, SplatStream } from '../geometry/splats/splats.ts';
import type { WorkControl } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { visitModelFiles, type ModelFile } from './model-files.ts';
import { isFormerReplacement, isReplacement, withReplacements } from './replaced-images.ts';

type ReadOptions = WorkControl & Pick<ReadContext, 'team'>;

const MAX_WARNINGS = 20;

/** Takes what one model file holds, while the file is still named in any error. */
type Consumer<T> = (
  contents: Contents & Pick<Model, 'usualMillimetresPerUnit'>,
  context: ReadContext,
  file: SourceFile,
) => Promise<T>;

async function readFile({ format, entry }: ModelFile, context: ReadContext): Promise<Parameters<Consumer<unknown>>[0]> {
  if (format === 'panorama') refuse(PANORAMA_IS_NO_MODEL);
  const contents = await (await formatOf(format).read())(entry, context);
  return format === 'gltf' || format === 'e57'
    ? { ...contents, usualMillimetresPerUnit: MILLIMETRES_PER_METRE }
    : contents;
}

/** Hands each model file of an asset to `consume`, with its splats not yet packed. A zip may hold several. */
export async function readAsset<T>(
  asset: AssetFiles,
  consume: Consumer<T>,
  { signal, onProgress, team }: ReadOptions = {},
  replace: ReadContext['withReplacements'] = (images) => withReplacements(images, asset.files),
): Promise<{ results: readonly T[]; warnings: string[] }> {
  const warnings = new Set<string>();
  let reported = 0;
  const context: ReadContext = {
    files: new FileIndex([]),
    isStored: asset.isStored,
    options: asset.options,
    arrays: new ArrayPool(),
    warn: (message) => void warnings.add(oneLine(message)),
    team,
    withReplacements: replace,
    progress(share) {
      signal?.throwIfAborted();
      if (share < reported + 0.005 && share < 1) return;
      reported = share;
      onProgress?.(share);
    },
  };
  signal?.throwIfAborted();
  // A signal may carry any reason, which must come out as it is and not as a fault of the file.
  const { models: results } = await visitModelFiles(asset, context, async (model, own) =>
    consume(await readFile(model, own), own, model.entry),
  ).finally(() => signal?.throwIfAborted());
  context.progress(1);
  const shown = [...warnings].slice(0, MAX_WARNINGS);
  if (warnings.size > shown.length) shown.push(`There are ${formatCount(warnings.size - shown.length)} more warnings.`);
  return { results, warnings: shown };
}

/** The asset, with the replacements that the first release stored under their present names. That takes a read of its own. */
async function withCurrentNames(asset: AssetFiles, { signal, team }: ReadOptions = {}): Promise<AssetFiles> {
  if (!asset.files.some(isFormerReplacement)) return asset;
  const textures: EncodedImage[] = [];
  const note = async (images: readonly EncodedImage[] = []): Promise<readonly EncodedImage[]> => {
    textures.push(...images);
    return images;
  };
  await readAsset(asset, ({ meshes }) => note(meshes?.images), { signal, team }, note);
  const { renameReplacements } = await import('./migrations/former-replacements.ts');
  return { ...asset, files: await renameReplacements(asset.files, textures) };
}

/** The pictures that filters have left in an asset. */
export const replacementsOf = async (asset: AssetFiles): Promise<SourceFile[]> =>
  (await withCurrentNames(asset)).files.filter(isReplacement);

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

/** The models of a zip are told apart by the names of their files, unless they have names of their own. */
const asOneOfSeveral = (model: Model, file: number, name: string): Model => ({
  ...model,
  parts: model.parts.map((part) => ({ ...part, file, name: part.parent === NO_PART ? part.name || name : part.name })),
});

async function readModel(given: AssetFiles, keep: SplatKeeper, options?: ReadOptions): Promise<Model> {
  const asset = await withCurrentNames(given, options);
  const paths: string[] = [];
  const toModel: Consumer<Model> = async ({ meshes, splats: streams = [], ...frame }, context, { path }) => {
    paths.push(path);
    const { splats, count } = await keep(streams, context);
    if (count === 0 && !meshes?.placements.length) refuse('it holds no splats, triangles, lines or points');
    return { ...EMPTY_MODEL, lights: [], cameras: [], ...meshes, splats, ...frame };
  };
  const { results, warnings } = await readAsset(asset, toModel, options);
  const named =
    results.length > 1 ? results.map((each, index) => asOneOfSeveral(each, index, baseName(paths[index]))) : results;
  const model = joinModels(named.map((each) => (each.millimetresPerUnit ? inUnitOf(each, results[0]) : each)));
  // Moving them together here would shift the edits and notes of a scene that was saved with this zip.
  if (!model.provenance?.georeference && results.some(({ provenance }) => provenance?.georeference))
    warnings.push(
      'Its models have different map offsets, which are not applied. Unzip it and convert the folder to join them.',
    );
  return { ...model, images: await withReplacements(model.images, asset.files), warnings };
}

/** Reads an asset on this thread. Throws a FormatError, "name: reason", or the signal's reason. */
export function openAsset(asset: AssetFiles, options?: ReadOptions): Promise<Model> {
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
export async function openStreams(asset: AssetFiles, options?: ReadOptions): Promise<StreamedModel> {
  const streams: SplatStream[] = [];
  const setAside: SplatKeeper = async (found) => {
    const before = streams.length;
    for await (const stream of found)
      if (stream.count > 0) streams.push({ ...stream, blocks: namingEach(asset.name, stream.blocks) });
    return { splats: [], count: streams.length - before };
  };
  return { model: await readModel(asset, setAside, options), streams };
}
