import pLimit from 'p-limit';
import { GpuModel } from '../engine/frame/gpu-model.ts';
import { loadCompiler } from '../engine/gpu/kernels.ts';
import { baseName } from '../formats/source.ts';
import { elementCount, type Primitive } from '../geometry/meshes/mesh.ts';
import { framingBounds, type Model } from '../geometry/models/model.ts';
import { fullBounds } from '../geometry/models/placed-bounds.ts';
import { textureNames } from '../geometry/looks/texture-names.ts';
import { openInWorker } from '../ops/open-in-worker.ts';
import type { AssetId } from '../scene/document.ts';
import { sessionStore, type AssetInfo } from '../scene/session-store.ts';
import { assetContent, type AssetContent } from '../storage/assets.ts';
import { currentEngine, engineStore, type Engine } from './engine.ts';
import { naming, splitJob, type JobContext } from './jobs.ts';

/** An asset that is parsed and uploaded but not yet in the scene. It must be passed to `adopt` or to `discard`. */
export interface LoadedAsset {
  readonly model: Model;
  readonly info: AssetInfo;
  readonly engine: Engine;
  /** Absent if the device was lost meanwhile. */
  readonly gpuModel: GpuModel | undefined;
}

/** Of the assets in the scene. One that only the history names is parsed again if it comes back. */
const models = new Map<AssetId, Model>();

export const byteSize = ({ files }: Pick<AssetContent, 'files'>): number =>
  files.reduce((sum, { blob }) => sum + blob.size, 0);

/** `isNew` marks a file that the user is opening, which no stored scene depends on yet. */
type ContentToLoad = AssetContent & { readonly isNew?: boolean };

function parse(name: string, { entry, files, isNew }: ContentToLoad, context?: JobContext): Promise<Model> {
  return openInWorker({ name, entry, files, isStored: !isNew }, context);
}

/** The CPU's copy of an asset. Its arrays are shared: never change or transfer them. */
export async function assetModel(id: AssetId, context?: JobContext): Promise<Model> {
  const content = assetContent(id);
  return models.get(id) ?? parse(baseName(content.entry), content, context);
}

/** As `assetModel`, but undefined for an asset that is not loaded. */
export const loadedModel = (id: AssetId): Model | undefined => models.get(id);

const lookingAhead = pLimit(16);

/** Fetches the compiler, and compiles what a file is sure to need. What fails here fails again in the first frame. */
async function compileAhead({ entry, files }: AssetContent): Promise<void> {
  const [{ announcesSplats }] = await Promise.all([import('../formats/announces-splats.ts'), loadCompiler()]);
  const file = files.find(({ path }) => path === entry);
  if (file && (await announcesSplats(file))) await (await currentEngine()).renderer.compileForSplats();
}

/** Does all that can fail before the scene is touched. A failure names the file. */
export async function loadAsset(
  name: string,
  content: ContentToLoad,
  context: JobContext,
  id?: AssetId,
): Promise<LoadedAsset> {
  const [parsing, uploading] = splitJob(context, [4, 1]);
  // Of a great many files, the first few tell what is needed.
  if (lookingAhead.pendingCount === 0) lookingAhead(compileAhead, content).catch(() => undefined);
  let gpuModel: GpuModel | undefined;
  try {
    const model = (id && models.get(id)) || (await parse(name, content, parsing));
    context.signal.throwIfAborted();
    parsing.onProgress(1);
    const engine = await currentEngine();
    gpuModel = await engine.unlessLost(GpuModel.upload(engine.gpu, model));
    context.signal.throwIfAborted();
    uploading.onProgress(1);
    return { model, engine, gpuModel, info: describe(model, byteSize(content), gpuModel?.meshes.warnings ?? []) };
  } catch (error) {
    gpuModel?.release();
    throw naming(name, error);
  }
}

export function discard({ gpuModel }: LoadedAsset): void {
  gpuModel?.release();
}

/** The edit that uses the asset must follow with no await between, or the asset may be released as unused. */
export const adopt = (id: AssetId, loaded: LoadedAsset): void => adoptAll(new Map([[id, loaded]]));

/** As `adopt`, but the page hears of them all at once. */
export function adoptAll(all: ReadonlyMap<AssetId, LoadedAsset>): void {
  const assets = { ...sessionStore.getState().assets };
  for (const [id, loaded] of all) {
    const { model, info, engine, gpuModel } = loaded;
    models.set(id, model);
    if (gpuModel && engine === engineStore.getState().engine) engine.models.set(id, gpuModel);
    else discard(loaded);
    assets[id] = info;
  }
  sessionStore.setState({ assets });
}

export function keepOnlyModels(ids: ReadonlySet<AssetId>): void {
  for (const id of models.keys()) if (!ids.has(id)) models.delete(id);
}

function describe(model: Model, fileBytes: number, uploadWarnings: readonly string[]): AssetInfo {
  const placed = model.placements.map(({ primitive }) => model.primitives[primitive]);
  const count = (kind: Primitive['kind']): number =>
    placed.reduce((sum, primitive) => sum + (primitive.kind === kind ? elementCount(primitive) : 0), 0);
  return {
    splats: model.splats.reduce((sum, splats) => sum + splats.count, 0),
    shDegree: Math.max(0, ...model.splats.map((splats) => splats.shDegree)),
    triangles: count('triangles'),
    segments: count('lines'),
    points: count('points'),
    textures: textureNames(model),
    lights: model.lights,
    clips: model.rig?.clips.map(({ name, seconds }) => ({ name, seconds })),
    bounds: framingBounds(model),
    ...(model.splats.length > 0 && { fullBounds: fullBounds(model) }),
    upAxis: model.upAxis,
    fileBytes,
    warnings: [...model.warnings, ...uploadWarnings],
  };
}
