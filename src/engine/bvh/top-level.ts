import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { BuildScratch, OWNER, withScratch } from './build-scratch.ts';
import { bvhKernels, kernelStep, recordSteps, type Step } from './build-steps.ts';
import type { BuildTools } from './build-tools.ts';
import { nodeCapacity, type TreeSize } from './collapse.ts';
import { TreeCost } from './fit.ts';
import { BOX_BYTES } from './forest.ts';
import { KINDS, type TreeGeometry } from './geometry.ts';
import { RECORD_BYTES, RECORD_WORDS } from './node-list.ts';
import type { BottomTree, Page } from './page.ts';
import type { Placements } from './placements.ts';

export const preparePlacing = (gpu: Gpu): Promise<Kernel[]> => bvhKernels(gpu, 'place', ['main']);

/** One bottom tree of one instance. */
export interface Member {
  readonly instance: number;
  readonly page: number;
  readonly tree: BottomTree;
}

/** The trees of every instance that can be hit. */
function membersOf({ geometries }: Placements, pages: readonly Page[]): Member[] {
  const treesOf = new Map<TreeGeometry | undefined, Omit<Member, 'instance'>[]>();
  pages.forEach(({ trees }, page) => {
    for (const tree of trees) treesOf.set(tree.geometry, [...(treesOf.get(tree.geometry) ?? []), { page, tree }]);
  });
  const members: Member[] = [];
  geometries.forEach((geometry, instance) => {
    for (const { page, tree } of treesOf.get(geometry) ?? []) members.push({ instance, page, tree });
  });
  return members;
}

/** As `shaders/bvh/place.wesl` reads them. */
function packMembers(members: readonly Member[]): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(4 * members.length);
  members.forEach(({ instance, page, tree }, i) => {
    words[4 * i] = instance;
    words[4 * i + 1] =
      (KINDS.indexOf(tree.geometry.kind) << 9) |
      (tree.steps << 11) |
      (Number('members' in tree.geometry) << 18) |
      (page << 19);
    words[4 * i + 2] = tree.firstNode;
    words[4 * i + 3] = tree.firstElement;
  });
  return words;
}

export function checkInstanceCount(gpu: Gpu, leafCount: number, recordCount: number): void {
  const share = (RECORD_BYTES * (nodeCapacity(leafCount, 1) + leafCount + recordCount)) / gpu.memory.maxBindingSize;
  if (share > 1) {
    throw new InvalidSizeError(
      `The scene has ${leafCount} instances, and this GPU's maxStorageBufferBindingSize has room for ${Math.floor(leafCount / share)}`,
    );
  }
}

/** The tree over instances. Its leaves are fixed, and they may move. */
export class TopLevel {
  /** Where scene space, in which the tree is, has its zero in the world. */
  readonly origin: Vec3;
  /** Nodes, leaves and placements: see `shaders/bvh/instance.wesl`. */
  readonly records: BufferHandle;
  /** For each of `members`, its leaf. */
  readonly leafOrder: BufferHandle;
  readonly members: readonly Member[];
  /** The record of the first leaf. */
  readonly firstPlaced: number;
  readonly cost: TreeCost = new TreeCost();
  readonly #tools: BuildTools;
  readonly #place: Kernel;
  readonly #pages: readonly Page[];
  readonly #memberTable: BufferHandle;
  readonly #buffers: HandleGroup;
  #size: TreeSize = { nodeCount: 0, depth: 0 };
  #uploaded: Uint32Array<ArrayBuffer> = new Uint32Array();

  /** Some instance must have something to hit. The pages must outlive the result. */
  static async build(tools: BuildTools, placements: Placements, pages: readonly Page[]): Promise<TopLevel> {
    const [place] = await preparePlacing(tools.gpu);
    const buffers = new HandleGroup();
    try {
      const top = new TopLevel(tools, place, placements, pages, buffers);
      top.upload(placements);
      await withScratch(tools.gpu, (scratch) => top.#link(scratch));
      return top;
    } catch (error) {
      buffers.release();
      throw error;
    }
  }

  private constructor(
    tools: BuildTools,
    place: Kernel,
    placements: Placements,
    pages: readonly Page[],
    buffers: HandleGroup,
  ) {
    const { memory } = tools.gpu;
    this.#tools = tools;
    this.#place = place;
    this.#pages = pages;
    this.#buffers = buffers;
    this.origin = placements.medianCenter();
    this.members = membersOf(placements, pages);
    const leafCount = this.members.length;
    checkInstanceCount(tools.gpu, leafCount, placements.recordCount);
    this.firstPlaced = nodeCapacity(leafCount, 1);
    const size = RECORD_BYTES * (this.firstPlaced + leafCount + placements.recordCount);
    this.records = buffers.add(memory.createBuffer({ label: 'top level', owner: OWNER, size }));
    this.leafOrder = buffers.add(memory.createBuffer({ label: 'instance order', owner: OWNER, size: 4 * leafCount }));
    const table = packMembers(this.members);
    this.#memberTable = buffers.add(memory.upload({ label: "instances' trees", owner: OWNER }, table));
  }

  get size(): TreeSize {
    return this.#size;
  }

  get bytes(): number {
    return this.records.size + this.leafOrder.size + this.#memberTable.size;
  }

  /** Uploads the stretch of records that differs from last time's, and tells whether there was one. */
  upload(placements: Placements): boolean {
    const [words, before] = [placements.records(this.origin), this.#uploaded];
    let [first, end] = [0, words.length];
    while (first < end && words[first] === before[first]) first++;
    while (end > first && words[end - 1] === before[end - 1]) end--;
    this.#uploaded = words;
    return this.#write(first, end);
  }

  /** As `upload`, for the placements that were uploaded last, once these are hidden. */
  hide(placements: Placements, hidden: Uint8Array): boolean {
    return this.#write(...placements.hide(hidden));
  }

  #write(first: number, end: number): boolean {
    if (first === end) return false;
    const offset = 4 * (RECORD_WORDS * (this.firstPlaced + this.members.length) + first);
    this.#tools.gpu.device.queue.writeBuffer(this.records.raw, offset, this.#uploaded, first, end - first);
    return true;
  }

  /** Fits the tree to the uploaded transforms and to the bottom levels as they are now. It waits for nothing. */
  refit(builtLinks?: BufferHandle): void {
    const { gpu, fit, follow } = this.#tools;
    const scratch = new BuildScratch(gpu);
    try {
      const boxes = scratch.take('instance boxes', BOX_BYTES * this.members.length);
      const tree = { ...this.#size, firstNode: 0, firstLeaf: 0, cost: this.cost };
      const fitting = fit([tree], { nodes: this.records, boxes, builtLinks, leafOffset: this.firstPlaced }, scratch);
      gpu.submit('bvh refit', (recorder) =>
        recordSteps(recorder, [...this.#placeSteps(boxes, true), ...fitting.steps]),
      );
      follow(fitting.readCosts());
    } finally {
      scratch.release();
    }
  }

  release(): void {
    this.#buffers.release();
  }

  async #link(scratch: BuildScratch): Promise<void> {
    const count = this.members.length;
    const boxes = scratch.take('instance boxes', BOX_BYTES * count);
    const leaves = { counts: [count], slotLeaves: 1, boxes, steps: this.#placeSteps(boxes, false) } as const;
    const { sizes, leafOrder, builtLinks } = await this.#tools.shape(leaves, scratch);
    [this.#size] = sizes;
    this.#tools.gpu.submit('bvh build', (recorder) => recorder.copy(leafOrder, this.leafOrder, 4 * count));
    this.refit(builtLinks);
  }

  #placeSteps(boxes: BufferHandle, ordered: boolean): Step[] {
    const { records, leafOrder, firstPlaced, members } = this;
    return this.#pages.map(({ nodes: pageNodes }, page) => {
      const placing = { page, firstPlaced, firstPlacement: firstPlaced + members.length, ordered };
      const bindings = { placing, members: this.#memberTable, leafOrder, pageNodes, records, boxes };
      return kernelStep(this.#place, bindings, members.length);
    });
  }
}
