import { OutOfMemoryError } from '../engine/gpu/errors.ts';
import type { ChunkId, MeshChunks } from '../engine/raster/mesh-chunks.ts';
import { messageOf } from '../formats/format-error.ts';
import type { SceneNode } from '../scene/document.ts';
import { delay } from './delay.ts';
import type { Engine } from './engine.ts';
import { visibleNodes } from './node-bounds.ts';
import { arrangementOf } from './node-parts.ts';
import type { Reaction } from './reaction.ts';
import { Changes, watch } from './watch.ts';

interface Need {
  /** Of a node that has it. */
  readonly name: string;
  readonly ids: Set<ChunkId>;
}

/** By asset, the chunks that a scene shows. */
type Needs = ReadonlyMap<MeshChunks, Need>;

/** What it needs of the residency of whole assets. */
export interface AssetResidency {
  readonly changes: Changes;
  chunksOf(node: SceneNode): MeshChunks | undefined;
  /** Runs `upload`, and again with room made if memory was short. */
  withRoom<Result>(upload: () => Promise<Result>): Promise<Result>;
}

/** A frame waits this long for chunks that are on their way, so that parts do not blink when a variant changes. */
const PATIENCE_MS = 300;

const TOO_LARGE = 'these parts do not fit in GPU memory together. Hide some, or isolate a few, to see the others.';

const sameNeeds = (a: Needs, b: Needs): boolean =>
  a.size === b.size &&
  [...a].every(([chunks, { ids }]) => {
    const others = b.get(chunks)?.ids;
    return others?.size === ids.size && [...ids].every((id) => others.has(id));
  });

/**
 * Within the assets in view, keeps on the GPU the chunks of the parts that are shown. The others stay too, until anything
 * needs their memory. Chunks that do not fit are tried again when the scene next needs other chunks.
 */
export class ChunkResidency {
  /** Resolves when a frame should wait no longer for chunks. */
  arriving: Promise<unknown> = Promise.resolve();
  readonly #engine: Engine;
  readonly #assets: AssetResidency;
  readonly #needsChanged = new Changes();
  readonly #loading: Reaction;
  readonly #unwatch: () => void;
  #needs: Needs = new Map();
  /** Those of earlier scenes, which a frame, a still or the BVH may still be reading. */
  readonly #formerNeeds = new Set<Needs>();

  constructor(engine: Engine, assets: AssetResidency) {
    const { runtime, overrides } = (this.#engine = engine);
    this.#assets = assets;
    // Not a reaction, since memory may be asked for before one would run.
    this.#unwatch = watch(
      {
        sources: [runtime.history, assets.changes, overrides.changes],
        inputs: () => [runtime.scene.nodes, assets.changes.count, ...overrides.needs()],
      },
      () => this.#noteNeeds(),
    );
    this.#loading = engine.react({ sources: [this.#needsChanged], lazy: true, run: () => this.#load() });
  }

  /** Whether every part that a visible node shows is on the GPU. */
  hasAllOf(node: SceneNode): boolean {
    const chunks = this.#assets.chunksOf(node);
    return !!chunks?.neededBy(arrangementOf(this.#engine.runtime, node)).every((id) => chunks.has(id));
  }

  caughtUp(): Promise<void> {
    return this.#loading.caughtUp();
  }

  /** Evicts one chunk that nothing shows, and returns whether there was one. */
  evictOne(): boolean {
    const all = [this.#needs, ...this.#formerNeeds];
    for (const chunks of this.#needs.keys()) {
      const spare = chunks.loaded.find((id) => !all.some((needs) => needs.get(chunks)?.ids.has(id)));
      if (spare === undefined) continue;
      chunks.evict([spare]);
      this.#assets.changes.announce();
      return true;
    }
    return false;
  }

  stop(): void {
    this.#unwatch();
  }

  #noteNeeds(): void {
    const { runtime, overrides } = this.#engine;
    const needs = new Map<MeshChunks, Need>();
    const add = (node: SceneNode, isArranged: boolean): void => {
      const chunks = this.#assets.chunksOf(node);
      if (!chunks) return;
      const { ids } = needs.get(chunks) ?? needs.set(chunks, { name: node.name, ids: new Set() }).get(chunks)!;
      for (const id of chunks.neededBy(isArranged ? arrangementOf(runtime, node) : undefined)) ids.add(id);
    };
    for (const node of visibleNodes(runtime)) add(node, true);
    for (const node of overrides.needs()) add(node, false);
    const former = this.#needs;
    if (sameNeeds(needs, former)) return;
    this.#needs = needs;
    this.#formerNeeds.add(former);
    // The frame loop may hear of this change after this listener does.
    void Promise.resolve().then(() => this.#engine.retire(() => this.#formerNeeds.delete(former)));
    this.#needsChanged.announce();
  }

  async #load(): Promise<void> {
    const needs = this.#needs;
    for (const [chunks, { name, ids }] of needs) {
      const isDue = (): boolean => this.#needs === needs && [...ids].some((id) => !chunks.has(id));
      if (!isDue()) continue;
      const { jobs } = this.#engine.runtime;
      const warningCount = chunks.warnings.length;
      const load = async (): Promise<void> => {
        if (!isDue()) return;
        const loading = chunks.load([...ids]);
        this.arriving = Promise.race([loading.catch(() => undefined), delay(PATIENCE_MS)]);
        await loading;
        this.#assets.changes.announce();
      };
      try {
        await this.#engine.unlessLost(this.#assets.withRoom(load));
      } catch (error) {
        if (!isDue()) continue;
        jobs.alert(`${name}: ${error instanceof OutOfMemoryError ? TOO_LARGE : messageOf(error)}`);
      }
      for (const warning of chunks.warnings.slice(warningCount)) jobs.alert(`${name}: ${warning}`, 'warning');
    }
  }
}
