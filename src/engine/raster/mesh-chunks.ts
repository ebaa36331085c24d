/** Which of a model's geometry and materials are on the GPU. Each can be loaded and evicted without the others. */
import { texturesOf } from '../../geometry/looks/material.ts';
import { partState, type Arrangement } from '../../geometry/models/arrange.ts';
import type { Model } from '../../geometry/models/model.ts';
import { UseAfterReleaseError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import { uploadMaterials, type GpuMaterial } from './gpu-materials.ts';
import { GpuMeshes, type PlacedPiece } from './gpu-meshes.ts';
import { uploadPieces, type Piece } from './packs.ts';
import { planChunks, type ChunkPlans } from './plan-chunks.ts';

/** The geometry of some parts, or one material. A texture lives as long as any material that uses it. */
export type ChunkId = number;

/** Smaller chunks would fit a budget more closely, but each costs a draw call for every material in it. */
const MAX_CHUNK_BYTES = 32 << 20;
const CHUNKS_PER_BUDGET = 64;

interface Loaded {
  readonly handles: HandleGroup;
  readonly pieces?: readonly Piece[];
  readonly material?: GpuMaterial;
}

function retained(handles: Iterable<BufferHandle | TextureHandle | undefined>): HandleGroup {
  const group = new HandleGroup();
  for (const handle of new Set(handles)) if (handle) group.add(handle.retain());
  return group;
}

export class MeshChunks {
  /** About what was scaled down or left out. */
  readonly warnings: string[] = [];
  readonly #gpu: Gpu;
  readonly #model: Model;
  /** The first ids are these chunks of geometry, and the materials follow. */
  readonly #geometry: ChunkPlans;
  /** By placement, the chunk of its geometry, or -1 if it has nothing to draw. */
  readonly #chunkOfPlacement: Int32Array;
  /** By placement. These spare `neededBy` a walk through the model's objects. */
  readonly #materialOfPlacement: Uint32Array;
  readonly #partOfPlacement: Uint32Array;
  /** The chunks with geometry that deforms, which the animator reads in every pose. */
  readonly #pinned: ReadonlySet<ChunkId>;
  readonly #loaded = new Map<ChunkId, Loaded>();
  readonly #needs = new WeakMap<object, readonly ChunkId[]>();
  #loading: Promise<unknown> = Promise.resolve();
  #meshes: GpuMeshes | undefined;
  #isReleased = false;

  /** It allocates nothing on the GPU. */
  constructor(gpu: Gpu, model: Model) {
    const { budget, maxBindingSize } = gpu.memory;
    this.#gpu = gpu;
    this.#model = model;
    this.#geometry = planChunks(model, Math.min(MAX_CHUNK_BYTES, budget / CHUNKS_PER_BUDGET, maxBindingSize));
    const chunkOfPrimitive = new Int32Array(model.primitives.length).fill(-1);
    this.#geometry.plans.forEach(({ primitives }, chunk) => {
      for (const primitive of primitives) chunkOfPrimitive[primitive] = chunk;
    });
    this.#chunkOfPlacement = new Int32Array(model.placements.map(({ primitive }) => chunkOfPrimitive[primitive]));
    this.#materialOfPlacement = new Uint32Array(
      model.placements.map(({ primitive }) => model.primitives[primitive].material),
    );
    this.#partOfPlacement = new Uint32Array(model.placements.map(({ part }) => part));
    const deformed = model.rig?.deformers.map(({ primitive }) => chunkOfPrimitive[primitive]);
    this.#pinned = new Set(deformed?.filter((chunk) => chunk >= 0));
  }

  /** With all that the model shows without edits. If it fails, nothing stays allocated. */
  static async upload(gpu: Gpu, model: Model): Promise<MeshChunks> {
    const chunks = new MeshChunks(gpu, model);
    await chunks.load(chunks.neededBy());
    return chunks;
  }

  /** What is loaded, at rest. It is another object after every load and eviction. */
  get meshes(): GpuMeshes {
    return (this.#meshes ??= this.#snapshot());
  }

  /** The pieces of the primitives that deform. The first load brings them, and they are never evicted. */
  get pinnedPieces(): Piece[] {
    return [...this.#pinned].flatMap((chunk) => this.#loaded.get(chunk)?.pieces ?? []);
  }

  /** Whether it has several parts, and more than one chunk of geometry with one material. */
  get isDivisible(): boolean {
    const { placements } = this.#model;
    return this.neededBy().length > 2 && placements.some(({ part }) => part !== placements[0].part);
  }

  /** Those that can be evicted. */
  get loaded(): ChunkId[] {
    return [...this.#loaded.keys()].filter((chunk) => !this.#pinned.has(chunk));
  }

  /** The chunks of the parts that an arrangement shows, with the materials of its variant. */
  neededBy(arrangement?: Arrangement): readonly ChunkId[] {
    const key = arrangement ?? this;
    return this.#needs.get(key) ?? this.#needs.set(key, this.#listNeeds(arrangement)).get(key)!;
  }

  has(chunk: ChunkId): boolean {
    return this.#loaded.has(chunk);
  }

  /** Uploads those that are missing: all of them, or none if the budget or the driver refuses any. */
  load(chunks: readonly ChunkId[]): Promise<void> {
    const result = this.#loading.then(() => this.#load(chunks));
    this.#loading = result.catch(() => undefined);
    return result;
  }

  /** Meshes that were taken before must not be drawn afterwards. */
  evict(chunks: readonly ChunkId[]): void {
    for (const chunk of chunks) {
      if (this.#pinned.has(chunk) || !this.#loaded.has(chunk)) continue;
      this.#loaded.get(chunk)!.handles.release();
      this.#loaded.delete(chunk);
      this.#meshes = undefined;
    }
  }

  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    // Whoever still draws the model must meet its released buffers, and not an empty picture.
    this.#meshes ??= this.#snapshot();
    for (const { handles } of this.#loaded.values()) handles.release();
    this.#loaded.clear();
  }

  #listNeeds(arrangement: Arrangement | undefined): ChunkId[] {
    const { placements, materials } = this.#model;
    const firstMaterial = this.#geometry.plans.length;
    const isNeeded = new Uint8Array(firstMaterial + materials.length);
    for (let i = 0; i < placements.length; i++) {
      const chunk = this.#chunkOfPlacement[i];
      if (chunk < 0 || (arrangement && !partState(arrangement, this.#partOfPlacement[i]).shown)) continue;
      const material = arrangement?.variantMaterials?.[placements[i].primitive] ?? this.#materialOfPlacement[i];
      isNeeded[chunk] = isNeeded[firstMaterial + material] = 1;
    }
    return [...isNeeded.keys()].filter((chunk) => isNeeded[chunk]);
  }

  async #load(chunks: readonly ChunkId[]): Promise<void> {
    const [gpu, model, { plans }] = [this.#gpu, this.#model, this.#geometry];
    const missing = [...new Set([...this.#pinned, ...chunks])].filter((chunk) => !this.#loaded.has(chunk));
    if (missing.length === 0) return;
    const ofGeometry = missing.filter((chunk) => chunk < plans.length);
    const ofMaterials = missing.filter((chunk) => chunk >= plans.length);
    const sources = ofMaterials.map((chunk) => model.materials[chunk - plans.length]);
    const images = new Set(sources.flatMap(texturesOf).map(({ image }) => image));
    const present = [...this.#loaded.values()]
      .flatMap(({ material }) => material ?? [])
      .filter(({ source }) => texturesOf(source).some(({ image }) => images.has(image)));
    // Their textures will be shared, so an eviction meanwhile must not free them.
    const handles = retained(present.flatMap(({ textures }) => Object.values(textures)));
    const warnings: string[] = [];
    try {
      const wanted = ofGeometry.map((chunk) => plans[chunk]);
      const pieceLists = await uploadPieces(gpu, handles, model, wanted);
      const materials = await uploadMaterials(gpu, handles, sources, { images: model.images, present }, warnings);
      await gpu.memory.settled();
      if (this.#isReleased) throw new UseAfterReleaseError('A model was released before its meshes were loaded');
      pieceLists.forEach((pieces, i) => {
        const packs = [...new Set(pieces.map(({ vertices }) => vertices))];
        this.#loaded.set(ofGeometry[i], { pieces, handles: retained(packs.flatMap((pack) => pack.handles)) });
      });
      materials.forEach((material, i) => {
        const own = retained([...material.bindings.handles, ...Object.values(material.textures)]);
        this.#loaded.set(ofMaterials[i], { material, handles: own });
      });
      for (const warning of warnings) if (!this.warnings.includes(warning)) this.warnings.push(warning);
      this.#meshes = undefined;
    } finally {
      handles.release();
    }
  }

  #snapshot(): GpuMeshes {
    const { placements, materials: sources, parts } = this.#model;
    const { plans, placementsOf } = this.#geometry;
    const materials = sources.map((_, index) => this.#loaded.get(plans.length + index)?.material);
    const placed: PlacedPiece<GpuMaterial | undefined>[] = [];
    for (const chunk of plans.keys()) {
      for (const { primitive, shape, geometry, vertices, ordinal } of this.#loaded.get(chunk)?.pieces ?? []) {
        for (const placement of placementsOf[primitive]!) {
          const { part, modelFromPrimitive } = placements[placement];
          placed.push({
            primitive,
            shape,
            geometry,
            vertices,
            ordinal,
            placement,
            part,
            modelFromPrimitive,
            motion: undefined,
            material: materials[shape.material],
            override: undefined,
          });
        }
      }
    }
    return new GpuMeshes({ parts, materials, candidates: placed });
  }
}
