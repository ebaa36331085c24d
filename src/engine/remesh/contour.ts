import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { meshUsage } from '../mesh/gpu-mesh.ts';
import type { Cells } from './cells.ts';
import type { Plane } from './cutters.ts';
import { measureDistances } from './distance.ts';
import type { Grid } from './grid.ts';
import { latticeOn, type Lattice } from './lattice.ts';
import { runOnLevel } from './level.ts';
import { slabSizes, type Slab } from './slabs.ts';
import type { Survey } from './survey.ts';
import { runWalk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** Closed, manifold quads on a lattice. Its first fields are the bindings of `solid.wesl`. */
export type Quads = {
  readonly lattice: Lattice;
  readonly solidQuads: BufferHandle;
  readonly solidPositions: BufferHandle;
  readonly vertexCount: number;
  readonly quadCount: number;
};

/** Quads that still know their cells. All of it lives as long as its workspace. */
export interface Contour {
  readonly grid: Grid;
  readonly quads: Quads;
  /** Of the band, the cells, the quads and `vertex_state.wesl`. */
  readonly bindings: Bindings;
  readonly cellCount: number;
}

interface CellsToContour extends Pick<Survey, 'grid' | 'band' | 'slabs'> {
  readonly cells: Cells;
  readonly basePlane?: Plane;
}

/**
 * Joins crossing cells by quads, slab after slab. `placeVertices` finds each vertex's cell and sheet in the binding
 * `vertices`, and must leave its position in voxels and its sharpness there.
 */
export async function contourCells(
  work: Workspace,
  { grid, band, cells, slabs, basePlane }: CellsToContour,
  placeVertices: (slab: Slab, bindings: Bindings) => Promise<void>,
): Promise<Contour> {
  const { cells: cellCount, vertices: vertexCount, quads: quadCount } = cells.layers.at(-1)!;
  const quads = {
    lattice: latticeOn(grid, basePlane),
    solidQuads: work.buffer('quads', 12 * quadCount),
    solidPositions: work.buffer('positions', 12 * vertexCount, meshUsage()),
    vertexCount,
    quadCount,
  };
  const bindings = {
    ...band,
    ...cells.bindings,
    ...quads,
    vertexHomes: work.buffer('cells of vertices', 8 * vertexCount),
    vertexMendings: work.buffer('marks of vertices', 8 * vertexCount),
  };
  for (const slab of slabs) {
    const own = { ...bindings, slab, vertices: work.buffer('vertices', slabSizes(slab).vertices) };
    await work.run({ kernel: 'quads', items: slab.cells }, own);
    await placeVertices(slab, own);
    await work.run({ kernel: 'finish:settle', items: slab.cells }, own);
    work.free(own.vertices);
  }
  await work.run({ kernel: 'finish:chooseDiagonals', items: quadCount }, { ...bindings, onlyMoved: false });
  return { grid, quads, bindings, cellCount };
}

/** What the survey leaves of the run's progress. */
const SHARE = 0.65;

/** Fits the vertices of a slab to the source, to the levels and to the cutters. */
async function fitVertices(work: Workspace, survey: Survey, slab: Slab, given: Bindings): Promise<void> {
  const { grid, band, walk, signs, cells, standOff, levels } = survey;
  const share = SHARE / survey.slabs.length;
  const sizes = slabSizes(slab);
  const solid = survey.mode === 'solid';
  // An offset leaves nothing of the surface on the source.
  const usesSource = levels.every(({ kind }) => kind === 'hollow' || kind === 'sheets');
  // Where the surface lies on the source, no end of a crossing edge is further from it than a voxel.
  const reach = cells.thickenedShare > 0 ? walk.margin : 1;
  let nearest: BufferHandle;
  if (usesSource) {
    const field = await measureDistances(work, { band, walk, slab, reach }, (solid ? 0.6 : 0.8) * share);
    work.free(field.squaredDistances);
    nearest = field.nearest;
  } else {
    nearest = work.buffer('nearest triangles', sizes.perCorner);
  }

  const hits = work.buffer('edge hits', sizes.hits);
  const crossings = work.buffer('edge crossings', sizes.crossings);
  const triangleBits = 32 - Math.clz32(walk.triangles);
  const bindings = {
    ...given,
    ...signs,
    ...survey.shaping,
    ...walk.source,
    standOff,
    triangleBits,
    nearest,
    hits,
    crossings,
  };
  if (solid && usesSource) await runWalk(work, walk, { kernel: 'hits', reach: 1, share: 0.2 * share }, bindings);
  for (const level of levels) await runOnLevel(work, grid, level, 'findCrossings', slab.cellsWithHalo, bindings);
  await work.run({ kernel: 'crossings', items: slab.cellsWithHalo, share: (usesSource ? 0.1 : 0.9) * share }, bindings);
  await work.run({ kernel: 'vertices', items: slab.vertices, share: 0.1 * share }, bindings);
  const rounded = levels.find(({ kind, isRough }) => (kind === 'grow' || kind === 'shell') && !isRough);
  if (rounded) await runOnLevel(work, grid, rounded, 'roundOff', slab.vertices, bindings);
  work.free(nearest, hits, crossings);
}

export const contour = (work: Workspace, survey: Survey): Promise<Contour> =>
  contourCells(work, survey, (slab, bindings) => fitVertices(work, survey, slab, bindings));
