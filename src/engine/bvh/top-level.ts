import * as bounds from '../../geometry/bounds.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { packArray, type Layout, type StructValue } from '../gpu/struct-layout.ts';
import type { BottomTree } from './bottom-levels.ts';
import { OWNER } from './build-scratch.ts';
import { recordSteps, submitSteps } from './build-steps.ts';
import type { BuildTools } from './build-tools.ts';
import type { Fit } from './fit.ts';
import { packTrees, type Forest } from './forest.ts';
import { CORNER_COUNTS } from './parts.ts';
import { farPosition, linearPart, medianCenter, sceneBounds, type Placement } from './placement.ts';

/** One bottom tree of one instance. */
export interface TopLeaf {
  readonly instance: number;
  readonly page: number;
  readonly tree: BottomTree;
}

/** By instance. Those that no leaf names may be missing. */
export type Placements = readonly (Placement | undefined)[];

const boxValue = ({ min, max }: bounds.Bounds): StructValue => ({ low: min, high: max });

export function checkInstanceCount(gpu: Gpu, instanceLayout: Layout, count: number): void {
  const limit = Math.floor(gpu.memory.maxBindingSize / instanceLayout.size);
  if (count > limit) {
    throw new InvalidSizeError(
      `The scene has ${count} instances, and this GPU's maxStorageBufferBindingSize has room for ${limit}`,
    );
  }
}

/** The tree over instances. Its leaves are fixed, and they may move. */
export class TopLevel {
  /** Where scene space, in which the tree is, has its zero in the world. */
  readonly origin: Vec3;
  readonly nodes: BufferHandle;
  readonly instances: BufferHandle;
  readonly #gpu: Gpu;
  readonly #fit: Fit;
  readonly #instanceLayout: Layout;
  readonly #forest: Forest;
  readonly #buffers: BufferHandle[] = [];
  #leaves: readonly TopLeaf[];
  #depth = 0;
  #placements: Placements = [];

  /** `leaves` is not empty. */
  static async build(
    tools: BuildTools,
    instanceLayout: Layout,
    leaves: readonly TopLeaf[],
    placements: Placements,
  ): Promise<TopLevel> {
    checkInstanceCount(tools.gpu, instanceLayout, leaves.length);
    const placed = leaves.map((leaf) => placements[leaf.instance]!);
    const top = new TopLevel(tools, instanceLayout, leaves, medianCenter(placed));
    try {
      await top.#link(tools, placed);
      top.refit(placements);
      return top;
    } catch (error) {
      top.release();
      throw error;
    }
  }

  private constructor({ gpu, fit }: BuildTools, instanceLayout: Layout, leaves: readonly TopLeaf[], origin: Vec3) {
    this.#gpu = gpu;
    this.#fit = fit;
    this.#instanceLayout = instanceLayout;
    this.#leaves = leaves;
    this.origin = origin;
    const leafCount = leaves.length;
    try {
      this.nodes = this.#allocate('top-level nodes', leafCount * fit.layouts.node.size);
      this.instances = this.#allocate('instances', leafCount * instanceLayout.size);
      const boxes = this.#allocate('instance boxes', fit.boxesBytes(leafCount));
      const trees = this.#allocate('top-level table', fit.layouts.tree.size);
      this.#forest = { treeCount: 1, leafCount, trees, boxes, nodes: this.nodes, firstNode: 0 };
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** From left to right. */
  get leaves(): readonly TopLeaf[] {
    return this.#leaves;
  }

  /** The number of nodes on the longest path. */
  get depth(): number {
    return this.#depth;
  }

  get bytes(): number {
    return this.#buffers.reduce((sum, buffer) => sum + buffer.size, 0);
  }

  /** Uploads the placements that are not the very objects of last time, and fits the boxes. It waits for nothing. */
  refit(placements: Placements): void {
    const leaves = this.#leaves;
    const hasMoved = ({ instance }: TopLeaf): boolean => placements[instance] !== this.#placements[instance];
    for (let first = 0; first < leaves.length; first++) {
      if (!hasMoved(leaves[first])) continue;
      let end = first + 1;
      while (end < leaves.length && hasMoved(leaves[end])) end++;
      const run = leaves.slice(first, end);
      const boxes = run.map((leaf) => boxValue(sceneBounds(placements[leaf.instance]!, this.origin)));
      const records = run.map((leaf) => this.#record(leaf, placements[leaf.instance]!));
      this.#write(this.#forest.boxes, this.#fit.layouts.box, first, boxes);
      this.#write(this.instances, this.#instanceLayout, first, records);
      first = end;
    }
    this.#placements = placements;
    this.#gpu.submit('bvh refit', (recorder) => recordSteps(recorder, this.#fit.steps(this.#forest)));
  }

  release(): void {
    for (const buffer of this.#buffers.splice(0)) buffer.release();
  }

  /** Shapes the tree, and learns its order so that a refit can write each instance straight to its leaf. */
  async #link({ gpu, scratch, topology, fit, signal }: BuildTools, placed: readonly Placement[]): Promise<void> {
    const boxes = placed.map((placement) => sceneBounds(placement, this.origin));
    const table = packTrees(fit.layouts.tree, [{ leafCount: boxes.length, bounds: boxes.reduce(bounds.union) }]);
    gpu.device.queue.writeBuffer(this.#forest.trees.raw, 0, table);
    this.#write(this.#forest.boxes, fit.layouts.box, 0, boxes.map(boxValue));
    const { steps, order, depths } = topology(this.#forest, scratch);
    await submitSteps(gpu, steps, signal);
    const [orderBytes, depthBytes] = await Promise.all([gpu.read(order, 4 * boxes.length), gpu.read(depths, 4)]);
    this.#leaves = Array.from(new Uint32Array(orderBytes), (index) => this.#leaves[index]);
    [this.#depth] = new Uint32Array(depthBytes);
  }

  #record({ instance, page, tree }: TopLeaf, { geometryFromWorld, worldFromGeometry }: Placement): StructValue {
    return {
      geometryFromScene: linearPart(geometryFromWorld),
      sceneFromGeometry: linearPart(worldFromGeometry),
      origin: farPosition(mat4.column(worldFromGeometry, 3), this.origin),
      id: instance,
      cornerCount: CORNER_COUNTS[tree.geometry.kind],
      page,
      firstNode: tree.firstNode,
      firstWord: tree.firstWord,
    };
  }

  #write(buffer: BufferHandle, layout: Layout, first: number, values: readonly StructValue[]): void {
    this.#gpu.device.queue.writeBuffer(buffer.raw, first * layout.size, packArray(layout, values));
  }

  #allocate(label: string, size: number): BufferHandle {
    const buffer = this.#gpu.memory.createBuffer({ label, owner: OWNER, size });
    this.#buffers.push(buffer);
    return buffer;
  }
}
