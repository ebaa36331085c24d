import { GpuModel } from '../engine/frame/gpu-model.ts';
import { OutOfMemoryError } from '../engine/gpu/errors.ts';
import { loadLinker } from '../engine/gpu/kernels.ts';
import { compileUnpack } from '../engine/splats/unpack-sog.ts';
import { formatCount, MAX_SPLATS } from '../formats/limits.ts';
import { baseName } from '../formats/source.ts';
import { loadOnce } from '../formats/wasm.ts';
import type { Model } from '../geometry/models/model.ts';
import type { JobContext } from '../geometry/work/control.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { assetIdsIn } from '../scene/asset-references.ts';
import { LIMITS, type AssetId, type Manifest, type SceneNode } from '../scene/document.ts';
import { assetsOfNode } from '../scene/splat-nodes.ts';
import type { AssetContent } from '../storage/assets.ts';
import { assetInfoOf } from './asset-info.ts';
import type { Engine } from './engine.ts';
import { splitJob, withName } from './jobs.ts';
import { visibleNodes } from './node-bounds.ts';
import { Reaction } from './reaction.ts';
import type { SceneRuntime } from './scene-runtime.ts';
import type { AssetInfo } from './state.ts';
import { wholeLimit } from './streaming/budget.ts';
import { openStreamed } from './streaming/open-streamed.ts';
import { fetchLevels } from './streaming/side-files.ts';

/** An asset that is parsed but not yet in the scene. It must be passed to `adopt` or to `discard`. */
export interface LoadedAsset {
  readonly model: Model;
  readonly info: AssetInfo;
  readonly engine: Engine;
  /** Absent if it was not to be uploaded, or if the device was lost meanwhile. */
  readonly gpuModel: GpuModel | undefined;
}

/** `isNew` marks a file that the user is opening, which no stored scene depends on yet. */
type ContentToLoad = AssetContent & { readonly isNew?: boolean };

export interface LoadOptions {
  /** Of an asset that may be parsed already. */
  readonly id?: AssetId;
  /** What the content would be parsed into, if that is known. */
  readonly model?: Model;
  /** By default `now`, which fails if memory is short. What is not uploaded here is uploaded once it is shown. */
  readonly upload?: 'now' | 'if there is room' | 'later';
  /** Work on the model that runs alongside its upload. The load waits for it. */
  readonly onParsed?: (model: Model) => Promise<void>;
}

/** The page waits idle for so long while such a file is read that a wrong guess at its pipelines costs nothing. */
const LONG_READ_BYTES = 16 << 20;
/** Of a great many files that load together, the first few tell what to compile. */
const TELLING_LOADS = 16;

export const byteSize = ({ files }: Pick<AssetContent, 'files'>): number =>
  files.reduce((sum, { blob }) => sum + blob.size, 0);

/** Each `import()` costs the page a search of its links, however often it has been made. */
const loadOpener = loadOnce(() => import('../ops/open-in-worker.ts'));

async function parse(name: string, content: ContentToLoad, context?: JobContext): Promise<Model> {
  const { entry, files, options, isNew } = content;
  if (options?.streamed) return openStreamed(name, content, context);
  const { openInWorker } = await loadOpener();
  return openInWorker({ name, entry, files, options, isStored: !isNew }, context);
}

const loadMeshCode = (): Promise<unknown> => Promise.all([loadLinker(), import('../engine/raster/mesh-rasteriser.ts')]);

export function discard({ gpuModel }: LoadedAsset): void {
  gpuModel?.release();
}

/** The CPU's copies of the assets in the scene. One that only the history names is parsed again if it comes back. */
export class Models {
  readonly #runtime: SceneRuntime;
  readonly #parsed = new Map<AssetId, Model>();
  readonly #following: Reaction;
  #loadCount = 0;

  constructor(runtime: SceneRuntime) {
    this.#runtime = runtime;
    const [sources, inputs] = [[runtime.history], (): unknown[] => [runtime.scene.nodes]];
    this.#following = new Reaction(runtime.jobs, { sources, inputs, lazy: true, run: () => this.#follow() });
  }

  /** Its arrays are shared: never change or transfer them. Of a streamed asset it reads the finest level, if that fits. */
  async read(id: AssetId, context?: JobContext): Promise<Model> {
    const model = await this.outline(id, context);
    if (!model.levels) return model;
    const name = baseName(this.#runtime.files.content(id).entry);
    this.checkFits(id, this.#runtime.scene.nodes.find(({ asset }) => asset === id)?.name ?? name, 'this');
    const [fetching, parsing] = context ? splitJob(context, [2, 1]) : [];
    return parse(name, await this.finestContent(id, fetching), parsing);
  }

  /** As `read`, but a streamed asset has its `levels` and no splats. */
  async outline(id: AssetId, context?: JobContext): Promise<Model> {
    const content = this.#runtime.files.content(id);
    return this.#parsed.get(id) ?? parse(baseName(content.entry), content, context);
  }

  /** The files that a reader needs. Of a streamed asset it fetches those of the finest level. */
  async finestContent(id: AssetId, context?: JobContext): Promise<AssetContent> {
    const content = this.#runtime.files.content(id);
    if (!content.options?.streamed) return content;
    return { entry: content.entry, files: await this.holdLevels(id, 'finest', context) };
  }

  /** Fetches levels of a streamed asset, whose files the library holds and saves from then on. */
  async holdLevels(id: AssetId, which: 'finest' | 'all', context?: JobContext): Promise<SourceFile[]> {
    const { files } = this.#runtime;
    const fetched = await fetchLevels(
      files.content(id),
      which,
      context ?? { signal: new AbortController().signal, onProgress() {} },
    );
    const content = files.content(id);
    const all = new Map([...fetched, ...content.files].map((file) => [file.path, file]));
    if (all.size > content.files.length && all.size <= LIMITS.filesPerStreamedAsset)
      files.extend(id, { ...content, files: [...all.values()] });
    return fetched;
  }

  /** Throws if an asset is streamed, and too large to be held whole. `what` is the work that would need that. */
  checkFits(id: AssetId, name: string, what: string): void {
    const [count = 0, engine] = [this.#parsed.get(id)?.levels?.count, this.#runtime.liveEngine];
    const limit = engine ? wholeLimit(engine.gpu) : MAX_SPLATS;
    if (count <= limit) return;
    throw new Error(
      `${name}: ${what} needs all of its ${formatCount(count)} splats at once, and the limit on this GPU is ${formatCount(limit)}. It can still be viewed, cropped, selected by outline or volume, and exported.`,
    );
  }

  /** As `outline`, but undefined for an asset that is not loaded. */
  loaded(id: AssetId): Model | undefined {
    return this.#parsed.get(id);
  }

  /** Does all that can fail before the scene is touched. A failure names the file. */
  async load(
    name: string,
    content: ContentToLoad,
    context: JobContext,
    options: LoadOptions = {},
  ): Promise<LoadedAsset> {
    const { id, upload = 'now' } = options;
    const [parsing, uploading] = splitJob(context, [4, 1]);
    if (this.#loadCount++ < TELLING_LOADS) this.#compileAhead(content).catch(() => undefined);
    let gpuModel: GpuModel | undefined;
    try {
      const model = options.model ?? ((id && this.#parsed.get(id)) || (await parse(name, content, parsing)));
      context.signal.throwIfAborted();
      parsing.onProgress(1);
      const alongside = options.onParsed?.(model);
      const engine = await this.#runtime.engine();
      if (upload !== 'later') {
        gpuModel = await engine.unlessLost(engine.residency.upload(model)).catch((error: unknown) => {
          if (upload === 'now' || !(error instanceof OutOfMemoryError)) throw error;
          return undefined;
        });
      }
      await alongside;
      context.signal.throwIfAborted();
      uploading.onProgress(1);
      return { model, engine, gpuModel, info: assetInfoOf(model, byteSize(content), gpuModel?.chunks.warnings ?? []) };
    } catch (error) {
      gpuModel?.release();
      throw withName(name, error);
    } finally {
      this.#loadCount--;
    }
  }

  /** The edit that uses the asset must follow with no await between, or the asset may be released as unused. */
  adopt(id: AssetId, loaded: LoadedAsset): void {
    this.adoptAll(new Map([[id, loaded]]));
  }

  /** As `adopt`, but the page hears of them all at once. */
  adoptAll(all: ReadonlyMap<AssetId, LoadedAsset>): void {
    const { session, liveEngine } = this.#runtime;
    const [assets, uploaded] = [{ ...session.getState().assets }, new Map<AssetId, GpuModel>()];
    for (const [id, loaded] of all) {
      const { model, info, engine, gpuModel } = loaded;
      this.#parsed.set(id, model);
      if (gpuModel && engine === liveEngine) uploaded.set(id, gpuModel);
      else discard(loaded);
      assets[id] = info;
    }
    if (uploaded.size > 0) liveEngine?.residency.keep(uploaded);
    session.setState({ assets });
  }

  /** Fetches and compiles what these assets will need, while their files are on their way. What fails here fails again there. */
  expect(manifests: readonly Manifest[]): void {
    const isWhole = manifests.map(({ options }) => !options?.streamed);
    void Promise.allSettled([
      isWhole.includes(false) && this.#compileForStreaming(),
      isWhole.includes(true) && import('../ops/worker/pool.ts').then(({ expectParts }) => expectParts(1)),
      isWhole.includes(true) && import('../ops/open-in-worker.ts'),
      manifests.some(({ entry }) => /\.gl(b|tf)$/i.test(entry)) && loadMeshCode(),
    ]);
  }

  /** Tells the page which assets lack files. */
  publishMissing(): void {
    const { files, session } = this.#runtime;
    const missing = files.incomplete();
    if (Object.keys({ ...missing, ...session.getState().missing }).length > 0) session.setState({ missing });
  }

  stop(): void {
    this.#following.stop();
  }

  async #compileForStreaming(): Promise<void> {
    const { gpu, frames } = await this.#runtime.engine();
    await Promise.all([compileUnpack(gpu, 'splats'), frames.renderer.compileForSplats()]);
  }

  /** Fetches the linker, and compiles what a file is likely to need. What fails here fails again in the first frame. */
  async #compileAhead({ entry, files, options }: AssetContent): Promise<void> {
    if (options?.streamed) return this.#compileForStreaming();
    const { announcesSplats } = await import('../formats/announces-splats.ts');
    const file = files.find(({ path }) => path === entry);
    const hasSplats = file && (await announcesSplats(file));
    if (!hasSplats) await loadMeshCode();
    if (!hasSplats && byteSize({ files }) < LONG_READ_BYTES) return;
    const { renderer } = (await this.#runtime.engine()).frames;
    const isFinished = this.#runtime.screen.isAttached && !this.#runtime.session.getState().plainPicture;
    await (hasSplats ? renderer.compileForSplats() : renderer.compileForMeshes(isFinished));
  }

  /** A visible node that comes back is read again on its way to the GPU. A hidden one is read here, for its parts. */
  async #follow(): Promise<void> {
    this.#forgetUnused();
    const { scene, session, files, jobs } = this.#runtime;
    const isBack = ({ asset }: SceneNode): boolean =>
      !this.#parsed.has(asset) && Object.hasOwn(session.getState().assets, asset);
    const shown = new Set(visibleNodes(this.#runtime).map(({ asset }) => asset));
    const names = new Map(
      scene.nodes.filter((node) => !shown.has(node.asset) && isBack(node)).map(({ asset, name }) => [asset, name]),
    );
    if (names.size === 0) return;
    await jobs.run('Reading hidden objects', async (context) => {
      const steps = splitJob(context, Array<number>(names.size).fill(1));
      const read = Array.from(
        names,
        async ([id, name], at) => [id, await parse(name, files.content(id), steps[at])] as const,
      );
      for (const [id, model] of await Promise.all(read)) if (!this.#parsed.has(id)) this.#parsed.set(id, model);
      session.setState(({ assets }) => ({ assets: { ...assets } }));
    });
  }

  /** An asset's files and figures stay for as long as undo or redo can bring it back. */
  #forgetUnused(): void {
    const { history, files, session } = this.#runtime;
    const { scene, past, future } = history.getState();
    const needed = new Set(scene.nodes.flatMap(assetsOfNode));
    const unused = [...this.#parsed.keys()].filter((id) => !needed.has(id));
    if (unused.length === 0) return;
    for (const id of unused) this.#parsed.delete(id);
    const reachable = assetIdsIn([scene, ...[...past, ...future].map((step) => step.scene)]);
    files.keepOnly(reachable);
    this.publishMissing();
    const assets = Object.entries(session.getState().assets).filter(([id]) => reachable.has(id));
    session.setState({ assets: Object.fromEntries(assets) });
  }
}
