import { GpuModel } from '../engine/frame/gpu-model.ts';
import { OutOfMemoryError } from '../engine/gpu/errors.ts';
import type { ChunkId, MeshChunks } from '../engine/raster/mesh-chunks.ts';
import { messageOf } from '../formats/format-error.ts';
import type { Model } from '../geometry/models/model.ts';
import type { AssetId, SceneNode } from '../scene/document.ts';
import { assetsOfNode } from '../scene/splat-nodes.ts';
import { ChunkResidency } from './chunk-residency.ts';
import type { Engine } from './engine.ts';
import { isCancellation, splitJob } from './jobs.ts';
import { discard, type LoadedAsset } from './models.ts';
import { visibleNodes } from './node-bounds.ts';
import { arrangementOf } from './node-parts.ts';
import type { Reaction } from './reaction.ts';
import { SplatEditCache } from './splats/edit-cache.ts';
import { Streamer } from './streaming/streamer.ts';
import { Changes } from './watch.ts';

/** Assets that are not on the GPU, each with a node that needs it. */
type Absent = ReadonlyMap<AssetId, SceneNode>;

/**
 * Keeps on one device the assets that are shown. A hidden one stays too, so that showing it again is instant, until
 * anything else needs its memory.
 */
export class Residency {
  /** Announces each change to what `modelOf` gives. */
  readonly changes = new Changes();
  readonly edits: SplatEditCache;
  readonly chunks: ChunkResidency;
  readonly streamer: Streamer;
  readonly #engine: Engine;
  readonly #models = new Map<AssetId, GpuModel>();
  /** Assets that are being loaded again, or could not be. Those are tried anew once they have been out of view. */
  readonly #attempts = new Map<AssetId, Promise<void>>();
  /** Hidden assets, the longest hidden first. One is `free` once no frame and no BVH reads its buffers. */
  readonly #hidden = new Map<AssetId, { free: boolean }>();
  readonly #following: Reaction;
  #leaving: Promise<unknown> = Promise.resolve();

  constructor(engine: Engine) {
    const { runtime, overrides } = (this.#engine = engine);
    this.#following = engine.react({
      sources: [runtime.history, runtime.session, overrides.changes],
      inputs: () => [runtime.scene.nodes, runtime.session.getState().editedInfo, ...overrides.needs()],
      run: () => this.#follow(),
    });
    this.edits = new SplatEditCache(engine, this.changes);
    this.chunks = new ChunkResidency(engine, {
      changes: this.changes,
      chunksOf: ({ asset }) => this.#models.get(asset)?.chunks,
      withRoom: (upload) => this.#withRoom(upload),
    });
    this.streamer = new Streamer(engine);
    engine.gpu.memory.evict = () => this.#evictOne();
  }

  /** An asset as its file has it, if it is on the GPU. */
  assetModel(id: AssetId): GpuModel | undefined {
    return this.#models.get(id);
  }

  /**
   * What a node shows: its asset, with its splat edits applied. Use it only while the node is visible. A streamed asset
   * has the splats of the latest view, which only the rasteriser can read; see `loadWhole`.
   */
  modelOf(node: SceneNode): GpuModel | undefined {
    const model = this.#models.get(node.asset);
    if (this.#engine.runtime.models.loaded(node.asset)?.levels) return model && this.streamer.modelOf(node, model);
    return this.edits.modelOf(node, model);
  }

  /**
   * For an asset. One that is in the scene gets the chunks that a node shows of it. An assembly that does not fit gets
   * none, so that it opens and its parts can be shown a few at a time.
   */
  async upload(model: Model): Promise<GpuModel> {
    const { gpu, runtime } = this.#engine;
    const node = visibleNodes(runtime).find(({ asset }) => runtime.models.loaded(asset) === model);
    let isDivisible = false;
    const choose = (chunks: MeshChunks): readonly ChunkId[] => {
      isDivisible = chunks.isDivisible;
      return chunks.neededBy(node && arrangementOf(runtime, node));
    };
    try {
      return await this.#withRoom(() => GpuModel.upload(gpu, model, choose));
    } catch (error) {
      if (!(error instanceof OutOfMemoryError && isDivisible)) throw error;
      return GpuModel.upload(gpu, model, () => []);
    }
  }

  /** For a model that is no asset, which the caller releases. It is loaded whole or not at all. */
  uploadWhole(model: Model): Promise<GpuModel> {
    return this.#withRoom(() => GpuModel.upload(this.#engine.gpu, model));
  }

  /** Takes over models that `upload` gave. Each takes the place of any less detailed one of its asset. */
  keep(models: ReadonlyMap<AssetId, GpuModel>): void {
    const replaced = [...models.keys()].flatMap((id) => this.#models.get(id) ?? []);
    for (const [id, model] of models) this.#models.set(id, model);
    this.changes.announce();
    if (replaced.length > 0) void this.#engine.retire(() => replaced.forEach((model) => model.release()));
  }

  /** A visible node that is not wholly on the GPU. Once `settled` has resolved, that means it could not be loaded. */
  firstAbsent(): SceneNode | undefined {
    return visibleNodes(this.#engine.runtime).find((node) => !(this.modelOf(node) && this.chunks.hasAllOf(node)));
  }

  /** Resolves when each visible asset is on the GPU with its edits applied, or has failed to get there. */
  async settled(): Promise<void> {
    await this.#following.caughtUp();
    await Promise.all(this.#attempts.values());
    await this.streamer.caughtUp();
    await Promise.all([this.edits.caughtUp(), this.chunks.caughtUp()]);
  }

  release(): void {
    this.edits.release();
    this.streamer.release();
    for (const model of this.#models.values()) model.release();
    this.#models.clear();
    this.#hidden.clear();
  }

  #follow(): void {
    const { runtime, overrides } = this.#engine;
    const { nodes } = runtime.scene;
    const shown = [...nodes.filter(({ visible }) => visible), ...overrides.needs()];
    const { missing, editedInfo } = runtime.session.getState();
    // The figures of edited splats come from the GPU, so such a node goes there once even if it is hidden.
    const unmeasured = nodes.filter(({ id, visible, splatEdits }) => !visible && splatEdits && !editedInfo[id]);
    const inView = new Set([...shown, ...unmeasured].flatMap(assetsOfNode));
    for (const id of this.#attempts.keys()) if (!inView.has(id)) this.#attempts.delete(id);
    for (const id of inView) this.#hidden.delete(id);
    this.#letGo(inView, new Set(nodes.flatMap(assetsOfNode)));

    const load = (some: readonly SceneNode[], start: (absent: Absent) => Promise<void>): void => {
      const absent = new Map<AssetId, SceneNode>();
      for (const node of some) {
        for (const id of assetsOfNode(node)) {
          if (![this.#models, this.#attempts, absent].some((held) => held.has(id)) && !Object.hasOwn(missing, id))
            absent.set(id, node);
        }
      }
      if (absent.size === 0) return;
      const attempt = start(absent);
      for (const id of absent.keys()) this.#attempts.set(id, attempt);
    };
    load(shown, (absent) => this.#reload(absent, (id, error) => this.#reportAbsent(absent.get(id)!, error)));
    for (const node of unmeasured) {
      load([node], async (absent) => {
        await Promise.all(this.#attempts.values());
        // Forgetting a failure lets showing the node try again, and report it.
        await this.#reload(absent, (id) => this.#attempts.delete(id));
      });
    }
  }

  /** Releases the assets that no node names, and marks those that none shows for eviction. */
  #letGo(inView: ReadonlySet<AssetId>, named: ReadonlySet<AssetId>): void {
    const leaving = [...this.#models].filter(([id]) => !inView.has(id) && !(named.has(id) && this.#hidden.has(id)));
    if (leaving.length === 0) return;
    const unused = leaving.filter(([id]) => !named.has(id));
    const mark = { free: false };
    for (const [id] of leaving) this.#hidden.set(id, mark);
    for (const [id] of unused) this.#forget(id);
    const retired = this.#engine.retire(() => {
      mark.free = true;
      for (const [, model] of unused) model.release();
      if (unused.length > 0) this.#engine.frames.releaseTargets();
    });
    this.#leaving = this.#leaving.then(() => retired);
  }

  #forget(id: AssetId): void {
    for (const held of [this.#models, this.#hidden]) held.delete(id);
    this.changes.announce();
  }

  /** Where memory is short, it waits for what has just been hidden or deleted to make room. */
  async #withRoom<Result>(upload: () => Promise<Result>): Promise<Result> {
    const engine = this.#engine;
    try {
      return await upload();
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      await this.#leaving;
      await engine.retire(() => {
        if (engine.frames.objects.some(({ model }) => model.meshes.hidden)) engine.picker.rebuild();
      });
      // The driver may refuse what the budget allows, and then nothing has been evicted yet.
      while (this.#evictOne());
      await engine.gpu.memory.settled();
      return upload();
    }
  }

  #evictOne(): boolean {
    // An edit that has just shown a node may not have been followed yet.
    const inView = new Set(visibleNodes(this.#engine.runtime).flatMap(assetsOfNode));
    const [id] = [...this.#hidden].find(([each, { free }]) => free && !inView.has(each)) ?? [];
    if (id === undefined) return this.streamer.loader.evictOne() || this.chunks.evictOne();
    const model = this.#models.get(id)!;
    this.edits.dropThoseOf(model);
    this.#forget(id);
    model.release();
    return true;
  }

  /** After undoing a deletion, after an eviction, and after a lost device. However many they are, they arrive as one change. */
  #reload(absent: Absent, onFailure: (id: AssetId, error: unknown) => void): Promise<void> {
    const { models, files, jobs } = this.#engine.runtime;
    const [first, ...others] = new Set(absent.values());
    return jobs.run(`Loading ${others.length > 0 ? `${others.length + 1} objects` : first.name}`, async (context) => {
      const steps = splitJob(context, Array<number>(absent.size).fill(1));
      const arrived = new Map<AssetId, LoadedAsset>();
      const load = async ([id, { name }]: [AssetId, SceneNode], index: number): Promise<void> => {
        try {
          arrived.set(id, await models.load(name, files.content(id), steps[index], { id }));
        } catch (error) {
          onFailure(id, context.signal.reason ?? error);
        }
      };
      await Promise.all([...absent].map(load));
      for (const [id, loaded] of arrived) {
        if (this.#attempts.has(id) && !this.#models.has(id) && loaded.engine === this.#engine) continue;
        discard(loaded);
        arrived.delete(id);
      }
      models.adoptAll(arrived);
    });
  }

  #reportAbsent({ name }: SceneNode, error: unknown): void {
    const cause = isCancellation(error) ? `${name}: loading was cancelled` : messageOf(error);
    this.#engine.runtime.jobs.alert(`${cause}. It is still in the scene; hide and show it to try again.`);
  }
}
