import type { Layer } from './cells.ts';
import { TooLargeError } from './errors.ts';
import { BRICK_CORNERS, BRICK_SIDE } from './grid.ts';
import { BINDING_LIMIT, BUDGET_LIMIT, type Workspace } from './workspace.ts';

/** A run of layers that is contoured at once. Its first fields are the struct `Slab` of `band.wesl`. */
export type Slab = {
  readonly firstBrick: number;
  /** Past the layer above, which holds the top corners of the last cells. */
  readonly endBrick: number;
  readonly firstCell: number;
  readonly firstVertex: number;
  readonly lowZ: number;
  readonly highZ: number;
  readonly cells: number;
  /** With those of the layer above, which own the top edges. */
  readonly cellsWithHalo: number;
  readonly vertices: number;
};

interface SlabLimits {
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
    lowZ: BRICK_SIDE * first,
    highZ: BRICK_SIDE * end,
    cells: high.cells - low.cells,
    cellsWithHalo: halo.cells - low.cells,
    vertices: high.vertices - low.vertices,
  };
}

/** In bytes, the arrays that a slab needs. */
export function slabSizes(slab: Slab): Record<'perCorner' | 'hits' | 'crossings' | 'vertices', number> {
  return {
    perCorner: 4 * BRICK_CORNERS * (slab.endBrick - slab.firstBrick),
    hits: 12 * slab.cellsWithHalo,
    crossings: 24 * slab.cellsWithHalo,
    vertices: 16 * slab.vertices,
  };
}

function refusal(slab: Slab, { maxBindingSize, freeBytes }: SlabLimits): TooLargeError | undefined {
  const sizes = Object.values(slabSizes(slab));
  const largest = Math.max(...sizes);
  if (largest > maxBindingSize) return new TooLargeError(BINDING_LIMIT, largest / maxBindingSize);
  // The distances stand beside the nearest triangles.
  const total = sizes.reduce((sum, size) => sum + size) + slabSizes(slab).perCorner;
  return total > freeBytes ? new TooLargeError(BUDGET_LIMIT, total / Math.max(1, freeBytes)) : undefined;
}

/** The whole result is held at once: its quads, and its vertices with what finishing knows of them. */
const BYTES_PER_QUAD = { contouring: 12, finishing: 52 };
const BYTES_PER_VERTEX = { contouring: 28, finishing: 60 };
/** A quad holds its vertices in 24 bits each. */
const MAX_VERTICES = 2 ** 24;

/** What the whole result leaves for a slab. Throws unless it can be finished. */
function limitsBeside({ gpu, freeBytes }: Workspace, { vertices, quads }: Layer): SlabLimits {
  const { maxBindingSize } = gpu.memory;
  const bytesFor = (stage: 'contouring' | 'finishing'): number =>
    BYTES_PER_QUAD[stage] * quads + BYTES_PER_VERTEX[stage] * vertices;
  const excesses = {
    'the limit of 16 million vertices': vertices / MAX_VERTICES,
    [BINDING_LIMIT]: (12 * Math.max(vertices, quads)) / maxBindingSize,
    "this GPU's maxBufferSize": (24 * quads) / gpu.device.limits.maxBufferSize,
    [BUDGET_LIMIT]: bytesFor('finishing') / Math.max(1, freeBytes),
  };
  for (const [limit, excess] of Object.entries(excesses)) if (excess > 1) throw new TooLargeError(limit, excess);
  return { maxBindingSize, freeBytes: freeBytes - bytesFor('contouring') };
}

/** Cuts the layers into as few slabs as fit. */
export function planSlabs(work: Workspace, layers: readonly Layer[]): Slab[] {
  const limits = limitsBeside(work, layers.at(-1)!);
  const slabs: Slab[] = [];
  for (let first = 0, end = 1; end < layers.length; first = end++) {
    const error = refusal(slabOf(layers, first, end), limits);
    if (error) throw error;
    while (end + 1 < layers.length && !refusal(slabOf(layers, first, end + 1), limits)) end++;
    slabs.push(slabOf(layers, first, end));
  }
  return slabs.filter((slab) => slab.cells > 0);
}
