/** The checks that search a mesh's BVH. A mesh that is larger than one page has several trees, which are searched in turn. */
import { facesIntersect } from '../../geometry/health/crossing.ts';
import type { Bodies } from '../../geometry/health/findings.ts';
import { PROBE_DIRECTION } from '../../geometry/health/orientation.ts';
import { inSpans } from '../../geometry/work/in-spans.ts';
import { updatePages } from '../bvh/bottom-levels.ts';
import { prepareBuildTools } from '../bvh/build-tools.ts';
import type { Page } from '../bvh/page.ts';
import { ELEMENT_BYTES } from '../bvh/parts.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { ComputeRequest } from '../gpu/kernels.ts';
import { geometryOf, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { uploadRanges } from '../mesh/weld.ts';
import type { Workspace } from '../remesh/workspace.ts';

const CROSSINGS: ComputeRequest = { name: 'health/crossings' };
const FAR_SIDES: ComputeRequest = { name: 'health/rays', entry: 'findFarSides' };
const HITS: ComputeRequest = { name: 'health/rays', entry: 'listHits' };

/** The bytes of a `PairList` before its pairs. */
const LIST_HEADER = 8;
const LEAST_PAIRS = 2 ** 16;
/** As `Launch.cost`. */
const SEARCH_COST = 32;

/** Starts compiling what every check needs. A failure is reported by the stage that needs the kernel. */
export function warmSearches(gpu: Gpu): void {
  void Promise.allSettled([gpu.kernels.compute(CROSSINGS), gpu.kernels.compute(FAR_SIDES)]);
}

/** Bottom levels alone, since the checks work in the mesh's own coordinates. The caller must release the pages. */
export async function buildTrees(gpu: Gpu, mesh: GpuMesh, signal: AbortSignal, pageBytes = Infinity): Promise<Page[]> {
  const tools = await prepareBuildTools(gpu, 'fast', signal);
  const room = Math.floor(Math.min(pageBytes, gpu.memory.maxBindingSize) / ELEMENT_BYTES);
  return [...(await updatePages(tools, [], new Set([geometryOf(mesh)]), room)).pages];
}

export class Searches {
  readonly #space: Workspace;
  readonly #bodies: Bodies;
  readonly #kinds: Uint8Array<ArrayBuffer>;
  readonly #faceCount: number;
  readonly #faceKinds: BufferHandle;
  /** For each tree, the bindings of `shaders/health/search.wesl`. */
  readonly #trees: readonly Bindings[];

  /** Each search sees `kinds` as it is when the search starts. */
  constructor(space: Workspace, mesh: GpuMesh, bodies: Bodies, pages: readonly Page[], kinds: Uint8Array<ArrayBuffer>) {
    this.#space = space;
    this.#bodies = bodies;
    this.#kinds = kinds;
    this.#faceCount = mesh.triangleCount;
    this.#faceKinds = space.buffer('face kinds', kinds.length);
    const shared = {
      meshPositions: mesh.positions,
      meshIndices: mesh.indices,
      faceKinds: this.#faceKinds,
      rangeStarts: uploadRanges(space, bodies.faceStarts),
    };
    this.#trees = pages.flatMap(({ nodes: bvhNodes, elements: bvhElements, trees }) =>
      trees.map(({ firstNode, firstElement }) => ({
        ...shared,
        bvhNodes,
        bvhElements,
        searchedTree: { firstNode, firstElement },
      })),
    );
  }

  /** 1 for each face that intersects another. */
  async findIntersecting(signal?: AbortSignal): Promise<Uint8Array> {
    const found = new Uint8Array(this.#faceCount);
    const bytes = 4 * Math.ceil(found.length / 32);
    const crossingBits = this.#space.buffer('crossing faces', bytes);
    const decide = (pairs: Uint32Array): Promise<void> => {
      const span = (first: number, end: number): void => {
        for (let at = 2 * first; at < 2 * end; at += 2) {
          const [a, b] = [pairs[at], pairs[at + 1]];
          if (!(found[a] && found[b]) && facesIntersect(this.#bodies, a, b)) found[a] = found[b] = 1;
        }
      };
      return inSpans(pairs.length / 2, signal, span, 1024);
    };
    let bits = new Uint32Array(0);
    for (const looksBack of [0, 1]) {
      await this.#listPairs(CROSSINGS, found.length, { crossingBits, looksBack }, decide, looksBack ? 0 : 0.5);
      bits = new Uint32Array(await this.#space.read(crossingBits, bytes));
      if (!bits.some(Boolean)) break;
    }
    for (let word = 0; word < bits.length; word++)
      for (let left = bits[word]; left !== 0; left &= left - 1) found[32 * word + 31 - Math.clz32(left & -left)] = 1;
    return found;
  }

  /** A `ListHits`. */
  async listHits(faces: Uint32Array<ArrayBuffer>): Promise<Uint32Array> {
    const probedFaces = this.#space.upload('probed faces', faces);
    const lists: Uint32Array[] = [];
    const keep = async (pairs: Uint32Array): Promise<void> => void lists.push(pairs);
    await this.#listPairs(HITS, faces.length, { probedFaces, probeDirection: PROBE_DIRECTION }, keep, 0);
    const hits = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
    lists.reduce((at, list) => (hits.set(list, at), at + list.length), 0);
    return hits;
  }

  /** The `farSides` of a `WallSearch`, given its packed probes. */
  async findFarSides(probes: Float32Array<ArrayBuffer>, thickness: number): Promise<Uint32Array> {
    const items = this.#faceCount + probes.length / 4;
    const farSides = this.#space.buffer('far sides', 4 * items);
    // Beyond this, single precision overflows.
    const walls = { thickness: Math.min(thickness, 1e37), faceCount: this.#faceCount };
    const bindings = { farSides, walls, pieces: this.#space.upload('wall probes', probes) };
    const launch = { kernel: FAR_SIDES, items, cost: SEARCH_COST, share: 0.3 / this.#trees.length };
    this.#uploadKinds();
    for (const tree of this.#trees) await this.#space.run(launch, { ...tree, ...bindings });
    return new Uint32Array(await this.#space.read(farSides, 4 * items));
  }

  #uploadKinds(): void {
    this.#space.gpu.device.queue.writeBuffer(this.#faceKinds.raw, 0, this.#kinds);
  }

  /**
   * Hands the pairs that a kernel lists to `take`, in lots. If they overflow the list, the items are run again in smaller lots.
   * The list has room for one item to meet every face.
   */
  async #listPairs(
    kernel: ComputeRequest,
    items: number,
    bindings: Bindings,
    take: (pairs: Uint32Array) => Promise<void>,
    share: number,
  ): Promise<void> {
    const space = this.#space;
    const room = Math.max(LEAST_PAIRS, this.#faceCount);
    const listedPairs = space.buffer('pairs', LIST_HEADER + 8 * room);
    this.#uploadKinds();
    for (let first = 0, lot = items; first < items;) {
      const launch = { kernel, items: Math.min(lot, items - first), cost: SEARCH_COST };
      const ofTree = lot === items ? share / this.#trees.length : 0;
      space.gpu.submit('pairs', (recorder) => recorder.clear(listedPairs, 0, LIST_HEADER));
      for (const tree of this.#trees)
        await space.run({ ...launch, share: ofTree }, { ...tree, ...bindings, listedPairs, firstItem: first });
      const [count] = new Uint32Array(await space.read(listedPairs, 4));
      if (count > room) {
        lot = Math.max(1, Math.floor((launch.items * room) / (2 * count)));
        continue;
      }
      if (count > 0) await take(new Uint32Array(await space.read(listedPairs, 8 * count, LIST_HEADER)));
      first += launch.items;
      if (2 * count < room) lot *= 2;
    }
    space.free(listedPairs);
  }
}
