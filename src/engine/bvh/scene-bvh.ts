import type { Probes } from '../../geometry/appearance.ts';
import type { Ray } from '../../geometry/camera.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Layout } from '../gpu/struct-layout.ts';
import { leavesPerPage, releasePages, updatePages } from './bottom-levels.ts';
import { BuildScratch } from './build-scratch.ts';
import { prepareBuildTools } from './build-tools.ts';
import { bottomDepth, topLeaves, type BuiltScene, type BvhInstance } from './built-scene.ts';
import { castRays, checkRays, prepareCastRays, type Hit, type RayOptions } from './cast-rays.ts';
import { closestPoints, type ClosestPoints, type PointOptions } from './closest-points.ts';
import { nodeCount } from './forest.ts';
import { levelBoxes, NO_BOXES, type LevelBoxes, type LevelRequest } from './level-boxes.ts';
import { leavesOf } from './parts.ts';
import { place } from './placement.ts';
import { checkInstanceCount, TopLevel, type Placements } from './top-level.ts';

export type { BvhInstance, Hit, LevelBoxes, LevelRequest, RayOptions };

export interface BvhOptions {
  /** The most bytes in one buffer of bottom levels. By default all that a binding holds. */
  readonly pageBytes?: number;
}

export interface BvhStats {
  /** Those that can be hit. */
  readonly instances: number;
  /** Triangles, segments and points. Here and in `nodes`, shared geometry counts once. */
  readonly elements: number;
  readonly nodes: number;
  /** The top level's depth plus that of the deepest bottom level. */
  readonly depth: number;
  readonly pages: number;
  /** Of both levels, without scratch. */
  readonly bytes: number;
  /** By the clock, of the last update that built anything, with its waits for the GPU but not for the compiler. */
  readonly buildMs: number;
  /** Counted since this object was made. */
  readonly bottomBuilds: number;
  readonly topBuilds: number;
  readonly refits: number;
}

/** A two-level bounding volume hierarchy over a scene, built and searched on the GPU. Calls take effect in order. */
export class SceneBvh {
  readonly #gpu: Gpu;
  readonly #pageLeaves: number;
  readonly #scratch: BuildScratch;
  readonly #history = { buildMs: 0, bottomBuilds: 0, topBuilds: 0, refits: 0 };
  #scene: BuiltScene | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  #lifetime = new AbortController();

  constructor(gpu: Gpu, { pageBytes = Infinity }: BvhOptions = {}) {
    this.#gpu = gpu;
    this.#pageLeaves = leavesPerPage(Math.min(pageBytes, gpu.memory.maxBindingSize));
    if (!(this.#pageLeaves >= 1)) throw new RangeError(`A page of ${pageBytes} bytes cannot hold a triangle`);
    this.#scratch = new BuildScratch(gpu.memory);
  }

  /**
   * Makes these the scene. If only transforms differ it refits; otherwise it builds the bottom levels that are missing,
   * frees those no longer used, and rebuilds the top. If it fails, the scene stays as it was. The caller may release
   * the geometry at any time after the call.
   */
  async update(instances: readonly BvhInstance[]): Promise<void> {
    const copies = instances.map((instance) => ({ ...instance, worldFromGeometry: [...instance.worldFromGeometry] }));
    const held: BufferHandle[] = [];
    try {
      for (const { positions, indices } of new Set(instances.map((instance) => instance.geometry))) {
        held.push(positions.retain());
        held.push(indices.retain());
      }
      await this.#enqueue((signal) => this.#apply(copies, signal));
    } finally {
      for (const buffer of held) buffer.release();
    }
  }

  /** The closest hit of each world-space ray. */
  async closestHits(rays: readonly Ray[], options: RayOptions = {}): Promise<(Hit | undefined)[]> {
    checkRays(rays, options);
    const hits = await this.#enqueue(
      async (signal) => this.#scene && castRays(this.#gpu, this.#scene, rays, options, signal),
    );
    return hits ?? rays.map(() => undefined);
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

  /** The outlines of one level's nodes. Levels run through the top level and on into the bottom levels. */
  async levelBoxes(request: LevelRequest): Promise<LevelBoxes> {
    for (const [name, value] of Object.entries({ level: request.level, maxBoxes: request.maxBoxes ?? 0 })) {
      if (!Number.isInteger(value) || value < 0) throw new RangeError(`${name} must be 0, 1, 2..., but is ${value}`);
    }
    return (await this.#enqueue(async () => this.#scene && levelBoxes(this.#gpu, this.#scene, request))) ?? NO_BOXES;
  }

  /** As of the last update that has finished. */
  stats(): BvhStats {
    const { top, pages = [], placements = [] } = this.#scene ?? {};
    const trees = pages.flatMap((page) => page.trees);
    return {
      instances: placements.filter(Boolean).length,
      elements: leavesOf(trees),
      nodes: trees.reduce((sum, tree) => sum + nodeCount(tree.leafCount), top ? nodeCount(top.leaves.length) : 0),
      depth: (top?.depth ?? 0) + bottomDepth(pages),
      pages: pages.length,
      bytes: pages.reduce((sum, page) => sum + page.nodes.size + page.elements.size, top?.bytes ?? 0),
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

  async #apply(instances: readonly BvhInstance[], signal: AbortSignal): Promise<void> {
    if (instances.length === 0) return this.#replace(undefined);
    // Compiling the query now also spares the first click the wait.
    const instanceLayout = (await prepareCastRays(this.#gpu)).struct('Instance');
    checkInstanceCount(this.#gpu, instanceLayout, instances.length);
    const before = this.#scene;
    const placements = instances.map(({ geometry, worldFromGeometry }, i) => {
      const known = before?.instances[i]?.geometry === geometry ? before.placements[i] : undefined;
      if (known?.given.every((value, at) => value === worldFromGeometry[at])) return known;
      return geometry.elementCount > 0 ? place(worldFromGeometry, geometry.bounds) : undefined;
    });
    const keepsItsLeaves = ({ geometry }: BvhInstance, i: number): boolean =>
      geometry === before?.instances[i].geometry && !placements[i] === !before.placements[i];

    if (before?.instances.length === instances.length && instances.every(keepsItsLeaves)) {
      if (placements.some((placement, i) => placement !== before.placements[i])) {
        before.top.refit(placements);
        this.#history.refits++;
      }
      this.#scene = { ...before, instances, placements };
    } else if (placements.some(Boolean)) {
      await this.#rebuild(instances, placements, instanceLayout, signal).finally(() =>
        this.#scene ? this.#scratch.trim() : this.#scratch.release(),
      );
    } else {
      this.#replace(undefined);
    }
  }

  async #rebuild(
    instances: readonly BvhInstance[],
    placements: Placements,
    instanceLayout: Layout,
    signal: AbortSignal,
  ): Promise<void> {
    const tools = await prepareBuildTools(this.#gpu, this.#scratch, signal);
    const start = performance.now();
    const geometries = new Set(instances.map((instance) => instance.geometry));
    const { pages, treesBuilt } = await updatePages(tools, this.#scene?.pages ?? [], geometries, this.#pageLeaves);
    try {
      const leaves = topLeaves(instances, placements, pages);
      const top = await TopLevel.build(tools, instanceLayout, leaves, placements);
      this.#replace({ instances, placements, pages, top });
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
    if (!scene) this.#scratch.release();
  }
}
