import type { Probes } from '../../geometry/looks/appearance.ts';
import type { Quality } from '../../geometry/rays/bvh-quality.ts';
import type { Camera, Ray } from '../../geometry/cameras/camera.ts';
import { packRays, type PackedRays } from '../../geometry/rays/packed-rays.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { needsRebuild, updatePages } from './bottom-levels.ts';
import { refitTrees } from './build-bottom.ts';
import { prepareBuildTools, type BuildTools } from './build-tools.ts';
import { depthOf, sceneBindings, variantFor, type BuiltScene, type BvhView } from './built-scene.ts';
import { ANSWER_WORDS, castRays, checkRays, hitsOf, prepareQuery } from './cast-rays.ts';
import type { Hit, Query, RayOptions } from './cast-rays.ts';
import {
  closestPoints,
  preparePointSearch,
  type ClosestPoints,
  type PointOptions,
  type PointSearch,
} from './closest-points.ts';
import type { RayCosts } from './cost-map.ts';
import { buffersOf } from './geometry.ts';
import type { BvhInstance } from './instance.ts';
import { joinedRuns } from './join.ts';
import { levelBoxes, NO_BOXES, type LevelBoxes, type LevelRequest } from './level-boxes.ts';
import { releasePages, type Page } from './page.ts';
import { ELEMENT_BYTES, leavesOf } from './parts.ts';
import { Placements } from './placements.ts';
import { checkInstanceCount, TopLevel } from './top-level.ts';

export type { BvhInstance, BvhView, Hit, LevelBoxes, LevelRequest, Quality, RayOptions };

export interface BvhOptions {
  /** By default "fast". */
  readonly quality?: Quality;
  /** The most bytes in one buffer of bottom levels. By default all that a binding holds. */
  readonly pageBytes?: number;
}

export interface BvhStats {
  /** Those that can be hit. */
  readonly instances: number;
  /** Triangles, segments, points and splats. Here and in `nodes`, shared geometry counts once. */
  readonly elements: number;
  readonly nodes: number;
  /** The top level's depth plus that of the deepest bottom level. */
  readonly depth: number;
  readonly pages: number;
  /** Of both levels, without scratch. */
  readonly bytes: number;
  /** The nodes and elements that a random ray through a bottom level's box is expected to test, averaged over the elements. */
  readonly cost: number;
  /** By the clock, of the last update that built anything, with its waits for the GPU. */
  readonly buildMs: number;
  /** Counted since this object was made. */
  readonly bottomBuilds: number;
  readonly topBuilds: number;
  readonly refits: number;
  readonly bottomRefits: number;
}

type BottomStats = Pick<BvhStats, 'elements' | 'nodes' | 'cost'>;

function bottomStatsOf(pages: readonly Page[]): BottomStats {
  const trees = pages.flatMap((page) => page.trees);
  const elements = leavesOf(trees);
  return {
    elements,
    nodes: trees.reduce((sum, tree) => sum + tree.nodeCount, 0),
    cost: trees.reduce((sum, tree) => sum + (tree.cost.latest * tree.leafCount) / elements, 0),
  };
}

/** A two-level bounding volume hierarchy over a scene, built and searched on the GPU. Calls take effect in order. */
export class SceneBvh {
  readonly #gpu: Gpu;
  readonly #quality: Quality;
  readonly #pageRoom: number;
  readonly #history = { buildMs: 0, bottomBuilds: 0, topBuilds: 0, refits: 0, bottomRefits: 0 };
  #scene: BuiltScene | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  /** Kept from one update to the next, since there may be a tree for each of many thousand parts. */
  #bottomStats: BottomStats | undefined;
  #costsRead: Promise<unknown> = Promise.resolve();
  #lifetime = new AbortController();

  constructor(gpu: Gpu, { quality = 'fast', pageBytes = Infinity }: BvhOptions = {}) {
    this.#gpu = gpu;
    this.#quality = quality;
    this.#pageRoom = Math.floor(Math.min(pageBytes, gpu.memory.maxBindingSize) / ELEMENT_BYTES);
    if (!(this.#pageRoom >= 1)) throw new RangeError(`A page of ${pageBytes} bytes cannot hold a triangle`);
  }

  /**
   * Makes these the scene. If only transforms or poses differ it refits; otherwise it builds the bottom levels that are
   * missing, frees those no longer used, and rebuilds the top. Trees that earlier refits have degraded, or of another quality, are
   * rebuilt too. If a build fails, the scene stays as it was. The caller may release the geometry at any time after the call.
   */
  async update(instances: readonly BvhInstance[], quality: Quality = this.#quality): Promise<void> {
    checkInstanceCount(this.#gpu, instances.length, instances.length);
    const placements = new Placements(
      instances,
      quality === 'fast' ? undefined : joinedRuns(instances, this.#pageRoom),
    );
    const held = new HandleGroup();
    try {
      for (const buffer of new Set([...placements.geometrySet].flatMap(buffersOf))) held.add(buffer.retain());
      await this.#enqueue((signal) => this.#apply(placements, quality, signal));
      // The costs of the trees arrive a little later.
      this.#costsRead = this.#costsRead.then(() => (this.#bottomStats = undefined));
    } finally {
      held.release();
    }
  }

  /**
   * Takes a flag for each instance of the last update. Those with a 1 keep their place in the trees, and no query finds
   * them until the next call or update. That update must have had the quality "fast", which joins no instances.
   */
  async hide(hidden: Uint8Array): Promise<void> {
    await this.#enqueue(async () => {
      if (!this.#scene?.top.hide(this.#scene.placements, hidden)) return;
      this.#scene.top.refit();
      this.#history.refits++;
    });
  }

  /** Resolves when all calls so far are done, and the costs of the trees that they left are known. */
  async settled(): Promise<void> {
    await this.#queue;
    await this.#costsRead;
  }

  /** For a kernel that searches the scene itself, as of the last update that has finished. Nothing, if it is empty. */
  view(): BvhView | undefined {
    if (!this.#scene) return undefined;
    const [bindings, ...others] = sceneBindings(this.#scene);
    if (others.length > 0) {
      const [needed, room] = [leavesOf(this.#scene.pages.flatMap((page) => page.trees)), this.#pageRoom];
      throw new InvalidSizeError(
        `The scene has ${needed} triangles, curves, points and splats, and this GPU's maxStorageBufferBindingSize has room for ${room} (fewer if they deform)`,
      );
    }
    const variant = variantFor(this.#scene);
    return { ...variant, key: JSON.stringify(variant), origin: this.#scene.top.origin, bindings };
  }

  /** Compiles the kernel that `pick` will need, to spare the first click the wait. */
  async preparePick(): Promise<void> {
    if (this.#scene) await prepareQuery(this.#gpu, this.#scene, 'findClosest', true);
  }

  /** The closest hit of each world-space ray, however little it covers. */
  async closestHits(rays: readonly Ray[], options: RayOptions = {}): Promise<(Hit | undefined)[]> {
    return (await this.#cast('findClosest', packRays(rays), options, hitsOf)) ?? rays.map(() => undefined);
  }

  /** For each ray, its nearest four hits on one object, in order. */
  async localHits(rays: readonly Ray[], object: number, options: RayOptions = {}): Promise<Hit[][]> {
    const hits = (await this.#cast('findLocal', packRays(rays), { ...options, object }, hitsOf)) ?? [];
    const perRay = hits.length / rays.length;
    return rays.map((_, i) => hits.slice(i * perRay, (i + 1) * perRay).filter((hit) => hit !== undefined));
  }

  /** The part of the light that gets along each ray. */
  transmittances(rays: PackedRays, options: RayOptions = {}): Promise<Float32Array<ArrayBuffer>> {
    return this.#numbers('findTransmittance', rays, options, 1);
  }

  /** For each ray, the t of the nearest solid, or of the splat at which the opacity reaches a half. Infinity for a miss. */
  async distances(rays: PackedRays, options: RayOptions = {}): Promise<Float32Array<ArrayBuffer>> {
    const queryFor = (scene: BuiltScene): Query =>
      variantFor(scene).conditions.BVH_SPLATS ? 'findHalfOpaque' : 'findClosest';
    return this.#numbers(queryFor, rays, options, Infinity);
  }

  async pick(ray: Ray, options: RayOptions = {}): Promise<Hit | undefined> {
    return (await this.closestHits([ray], options))[0];
  }

  /** The point of the scene that is nearest to each world-space probe. Nothing, if the scene is empty. */
  async closestPoints(probes: Probes, options: PointOptions = {}): Promise<ClosestPoints | undefined> {
    if (!probes.points.every(Number.isFinite)) throw new RangeError('Probes must be finite');
    return this.#enqueue(
      async (signal) => this.#scene && closestPoints(this.#gpu, this.#scene, probes, options, signal),
    );
  }

  /** As `closestPoints`, for probes that are on the GPU. It holds until the next update. */
  preparePointSearch(): Promise<PointSearch | undefined> {
    return this.#enqueue(async () => this.#scene && preparePointSearch(this.#gpu, this.#scene));
  }

  /** The outlines of one level's nodes. Levels run through the top level and on into the bottom levels. */
  async levelBoxes(request: LevelRequest): Promise<LevelBoxes> {
    for (const [name, value] of Object.entries({ level: request.level, maxBoxes: request.maxBoxes ?? 0 })) {
      if (!Number.isInteger(value) || value < 0) throw new RangeError(`${name} must be 0, 1, 2..., but is ${value}`);
    }
    return (await this.#enqueue(async () => this.#scene && levelBoxes(this.#gpu, this.#scene, request))) ?? NO_BOXES;
  }

  /** Paints what each pixel's ray costs over an rgba8unorm picture of the camera's size. Nothing, if the scene is empty. */
  paintCosts(camera: Camera, picture: TextureHandle): Promise<RayCosts | undefined> {
    return this.#enqueue(async (signal) => {
      const { paintCosts } = await import('./cost-map.ts');
      return this.#scene && paintCosts(this.#gpu, this.#scene, camera, picture, signal);
    });
  }

  /** As of the last update that has finished. */
  stats(): BvhStats {
    const { top, pages = [], placements } = this.#scene ?? {};
    const { elements, nodes, cost } = (this.#bottomStats ??= bottomStatsOf(pages));
    return {
      instances: placements?.placedCount ?? 0,
      elements,
      nodes: nodes + (top?.size.nodeCount ?? 0),
      depth: this.#scene ? depthOf(this.#scene) : 0,
      pages: pages.length,
      bytes: pages.reduce((sum, page) => sum + page.nodes.size + page.elements.size, top?.bytes ?? 0),
      cost,
      ...this.#history,
    };
  }

  /**
   * Empties the scene and frees all memory: at once, or when the call in progress has stopped. Calls still waiting
   * resolve as they would for an empty scene. It may be filled again afterwards.
   */
  release(): void {
    this.#lifetime.abort();
    this.#lifetime = new AbortController();
    if (this.#queued === 0) this.#replace(undefined);
    else void this.#inTurn(async () => this.#replace(undefined));
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#queued++;
    const result = this.#queue.then(task).finally(() => this.#queued--);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Resolves to nothing if `release` comes first. */
  #enqueue<Result>(task: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    const { signal } = this.#lifetime;
    return this.#inTurn(async () => {
      try {
        return signal.aborted ? undefined : await task(signal);
      } catch (error) {
        if (signal.aborted) return undefined;
        throw error;
      }
    });
  }

  async #cast<Result>(
    query: Query | ((scene: BuiltScene) => Query),
    rays: PackedRays,
    options: RayOptions,
    decode: (scene: BuiltScene, answers: Float32Array<ArrayBuffer>) => Result,
  ): Promise<Result | undefined> {
    checkRays(rays, options);
    return this.#enqueue(async (signal) => {
      const scene = this.#scene;
      if (!scene) return undefined;
      const entry = typeof query === 'string' ? query : query(scene);
      return decode(scene, await castRays(this.#gpu, scene, entry, rays, options, signal));
    });
  }

  async #numbers(
    query: Query | ((scene: BuiltScene) => Query),
    rays: PackedRays,
    options: RayOptions,
    whenEmpty: number,
  ): Promise<Float32Array<ArrayBuffer>> {
    const answers = await this.#cast(query, rays, options, (_, words) => words);
    return new Float32Array(rays.length / 6).map((_, i) => (answers ? answers[ANSWER_WORDS * i] : whenEmpty));
  }

  async #apply(placements: Placements, quality: Quality, signal: AbortSignal): Promise<void> {
    if (!placements.geometries.some(Boolean)) return this.#replace(undefined);
    const follow = (readback: Promise<void>): void => {
      this.#costsRead = this.#costsRead.then(() => readback);
    };
    const tools = await prepareBuildTools(this.#gpu, quality, signal, { follow });
    const before = this.#scene?.quality === quality ? this.#scene : undefined;
    const keepsItsShape =
      before?.placements.hasLeavesOf(placements) &&
      !before.top.cost.degraded &&
      !before.pages.some((page) => page.trees.some(needsRebuild));
    if (!before || !keepsItsShape) return this.#rebuild(tools, placements, quality, before?.pages ?? []);
    const posed = await this.#refitPosed(tools, before.pages);
    if (before.top.upload(placements) || posed) {
      before.top.refit();
      this.#history.refits++;
    }
    this.#scene = { ...before, placements };
  }

  /** Whether any geometry had taken another pose. */
  async #refitPosed(tools: BuildTools, pages: readonly Page[]): Promise<boolean> {
    const { bottomRefits } = this.#history;
    for (const page of pages) {
      const posed = page.trees.filter(({ pose, geometry }) => pose.revision !== geometry.revision);
      if (posed.length > 0) await refitTrees(tools, page, posed);
      this.#history.bottomRefits += posed.length;
    }
    return this.#history.bottomRefits > bottomRefits;
  }

  async #rebuild(tools: BuildTools, placements: Placements, quality: Quality, present: readonly Page[]): Promise<void> {
    const start = performance.now();
    const { pages, treesBuilt } = await updatePages(tools, present, placements.geometrySet, this.#pageRoom);
    try {
      await this.#refitPosed(tools, pages);
      this.#replace({ quality, placements, pages, top: await TopLevel.build(tools, placements, pages) });
    } catch (error) {
      releasePages(pages);
      throw error;
    }
    this.#history.buildMs = performance.now() - start;
    this.#history.bottomBuilds += treesBuilt;
    this.#history.topBuilds++;
  }

  /** The memory manager destroys the old buffers only once the GPU has finished with them. */
  #replace(scene: BuiltScene | undefined): void {
    this.#scene?.top.release();
    releasePages(this.#scene?.pages ?? []);
    this.#scene = scene;
    this.#bottomStats = undefined;
  }
}
