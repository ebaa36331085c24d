import type { Bounds } from '../../geometry/bounds.ts';
import type { TriangleMesh } from '../../geometry/mesh.ts';
import type { RemeshMode, RemeshSettings } from '../../geometry/remesh-settings.ts';
import { seedBand, type Band } from './band.ts';
import { findCells, type Cells } from './cells.ts';
import { gridAround, toVoxels, type Grid } from './grid.ts';
import { signShell, signSolid, NEAR_RADIUS, type Signs } from './signs.ts';
import { planSlabs, type Slab } from './slabs.ts';
import { prepareWalk, type Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

export interface RemeshSource extends TriangleMesh {
  /** Pairs of vertices. In solid mode, the gaps beside these edges are closed. */
  readonly openEdges?: Uint32Array<ArrayBuffer>;
}

/** All that is known before any array with a word per corner exists: the result's topology, and what it will cost. */
export interface Survey {
  readonly mode: RemeshMode;
  readonly grid: Grid;
  readonly walk: Walk;
  readonly band: Band;
  readonly signs: Signs;
  readonly cells: Cells;
  readonly slabs: readonly Slab[];
  /** How far a thickened surface is from the source, in voxels. */
  readonly standOff: number;
}

/** In voxels. It grows with the resolution, so that a gap which closes at 256 stays closed. */
const gapRadius = (resolution: number): number => Math.max(1, resolution / 256);

function segmentsAsTriangles(edges: Uint32Array): Uint32Array<ArrayBuffer> {
  return new Uint32Array((edges.length / 2) * 3).map((_, i) => edges[2 * Math.floor(i / 3) + Math.min(i % 3, 1)]);
}

/** Throws a `TooLargeError` unless the contouring will fit too. */
export async function survey(
  work: Workspace,
  { positions, indices, openEdges }: RemeshSource,
  box: Bounds,
  { mode, resolution, thickness }: RemeshSettings,
): Promise<Survey> {
  const standOff = thickness / 2;
  const radius = gapRadius(resolution);
  // One voxel more holds the other corners of every cell that has a corner inside.
  const grid = gridAround(box, resolution, Math.max(standOff, radius) + 1);
  const voxels = toVoxels(grid, positions);
  const vertices = { voxels, sourcePositions: work.upload('source vertices', voxels) };
  const walk = await prepareWalk(work, vertices, indices, Math.max(standOff, NEAR_RADIUS) + 1);
  const gaps =
    mode === 'solid' && openEdges?.length
      ? { walk: await prepareWalk(work, vertices, segmentsAsTriangles(openEdges), radius + 1), radius }
      : undefined;

  const band = await seedBand(work, grid, gaps ? [walk, gaps.walk] : [walk]);
  const signs = await (mode === 'shell'
    ? signShell(work, band, walk, standOff)
    : signSolid(work, band, walk, standOff, gaps));
  const cells = await findCells(work, grid, band, signs);
  const slabs = planSlabs(cells.layers, { maxBindingSize: work.gpu.memory.maxBindingSize, freeBytes: work.freeBytes });
  return { mode, grid, walk, band, signs, cells, slabs, standOff };
}
