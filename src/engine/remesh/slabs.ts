import type { Layer } from './cells.ts';
import { TooLargeError } from './errors.ts';
import { BRICK_CORNERS, BRICK_SIDE } from './grid.ts';
import { BINDING_LIMIT, BUDGET_LIMIT } from './workspace.ts';

/** A run of layers that is contoured at once. Its first fields are the struct `Slab` of `band.wesl`. */
export type Slab = {
  readonly firstBrick: number;
  /** Past the layer above, which holds the top corners of the last cells. */
  readonly endBrick: number;
  readonly firstCell: number;
  readonly firstVertex: number;
  readonly firstQuad: number;
  readonly lowZ: number;
  readonly highZ: number;
  readonly cells: number;
  /** With those of the layer above, which own the top edges. */
  readonly cellsWithHalo: number;
  readonly vertices: number;
  readonly quads: number;
};

export interface SlabLimits {
  readonly maxBindingSize: number;
  readonly freeBytes: number;
}

function slabOf(layers: readonly Layer[], first: number, end: number): Slab {
  const [low, high, halo] = [layers[first], layers[end], layers[Math.min(end + 1, layers.length - 1)]];
  return {
    firstBrick: low.bricks,
    endBrick: halo.bricks,
    firstCell: low.cells,
    firstVertex: low.vertices,
    firstQuad: low.quads,
    lowZ: BRICK_SIDE * first,
    highZ: BRICK_SIDE * end,
    cells: high.cells - low.cells,
    cellsWithHalo: halo.cells - low.cells,
    vertices: high.vertices - low.vertices,
    quads: high.quads - low.quads,
  };
}

/** In bytes, the arrays that a slab needs. */
export function slabSizes(slab: Slab): Record<'perCorner' | 'hits' | 'crossings' | 'vertices' | 'quads', number> {
  return {
    perCorner: 4 * BRICK_CORNERS * (slab.endBrick - slab.firstBrick),
    hits: 12 * slab.cellsWithHalo,
    crossings: 24 * slab.cellsWithHalo,
    vertices: 16 * slab.vertices,
    quads: 16 * slab.quads,
  };
}

function refusal(slab: Slab, { maxBindingSize, freeBytes }: SlabLimits): TooLargeError | undefined {
  const sizes = Object.values(slabSizes(slab));
  const largest = Math.max(...sizes);
  if (largest > maxBindingSize) return new TooLargeError(BINDING_LIMIT, largest / maxBindingSize);
  // Twice over, for the distances beside the nearest triangles and for the buffers that results are read through.
  const total = 2 * sizes.reduce((sum, size) => sum + size);
  return total > freeBytes ? new TooLargeError(BUDGET_LIMIT, total / Math.max(1, freeBytes)) : undefined;
}

/** Cuts the layers into as few slabs as fit. */
export function planSlabs(layers: readonly Layer[], limits: SlabLimits): Slab[] {
  const slabs: Slab[] = [];
  for (let first = 0, end = 1; end < layers.length; first = end++) {
    const error = refusal(slabOf(layers, first, end), limits);
    if (error) throw error;
    while (end + 1 < layers.length && !refusal(slabOf(layers, first, end + 1), limits)) end++;
    slabs.push(slabOf(layers, first, end));
  }
  return slabs.filter((slab) => slab.cells > 0);
}
