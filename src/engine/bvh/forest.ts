import * as bounds from '../../geometry/bounds.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { packArray, type Layout } from '../gpu/struct-layout.ts';

export interface TreeShape {
  /** At least one. */
  readonly leafCount: number;
  /** Around all its leaves. */
  readonly bounds: bounds.Bounds;
}

/** Trees that are built together, so that a hundred small ones cost no more than one. See `shaders/bvh/forest.wesl`. */
export interface Forest {
  readonly treeCount: number;
  readonly leafCount: number;
  /** From `packTrees`. */
  readonly trees: BufferHandle;
  /** The leaves' boxes, with room for the pyramid that fitting builds on them. */
  readonly boxes: BufferHandle;
  readonly nodes: BufferHandle;
  readonly firstNode: number;
}

/** A tree has a node slot for each leaf, and leaves the last unused unless it is the root. */
export const nodeCount = (leafCount: number): number => Math.max(1, leafCount - 1);

export function packTrees(layout: Layout, shapes: readonly TreeShape[]): Uint8Array<ArrayBuffer> {
  let end = 0;
  return packArray(
    layout,
    shapes.map(({ leafCount, bounds: box }) => ({
      // A cube, not the box itself, or a flat model would spend a third of its splits on its thickness.
      cubeCorner: box.min,
      cubeSide: Math.fround(bounds.longestSide(box)) || 1,
      firstLeaf: (end += leafCount) - leafCount,
      leafCount,
    })),
  );
}

export function forestBindings({ treeCount, leafCount, firstNode, ...buffers }: Forest): Bindings {
  return { ...buffers, forest: { treeCount, leafCount, firstNode } };
}
