import {
  DEFAULT_REMESH_SETTINGS,
  MAX_VISITED_THICKNESS,
  type RemeshMode,
  type RemeshSettings,
} from '../../geometry/meshes/remesh-settings.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import { createMask, seedBand, type Band } from './band.ts';
import { findCells, type Cells } from './cells.ts';
import { cuttersOnGrid, cutterTriangles, type Cutters, type Plane } from './cutters.ts';
import { gridAround, toVoxels, type Grid } from './grid.ts';
import { isOutwards, markLevelBricks, signLevel, type Level } from './level.ts';
import { signShell, signSolid, NEAR_RADIUS, type Signs } from './signs.ts';
import { planSlabs, type Slab } from './slabs.ts';
import { placeOnGrid, type GpuSource } from './source.ts';
import { prepareWalk, uploadTriangles, type Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

/** One contouring of the source. Its levels reshape it in turn, and then its cutters take their share. */
export interface Pass extends Cutters {
  readonly levels?: readonly Level[];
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
  readonly levels: readonly Level[];
  readonly basePlane: Plane | undefined;
  /** How far a thickened surface is from the source, in voxels. */
  readonly standOff: number;
  /** What `crossings.wesl` must know of the pass. */
  readonly shaping: Bindings;
}

/** A plug's cost grows as the cube of its radius. Wider holes are left to the caps. */
const MAX_GAP_RADIUS = 16;

/** In voxels. Unless it is set, it grows with the resolution, so that a gap which closes at 256 stays closed. */
const gapRadius = ({ resolution, gap }: RemeshSettings): number =>
  gap === undefined ? Math.max(1, resolution / 256) : Math.min(gap / 2, MAX_GAP_RADIUS);

/** What a survey itself makes of a wall. A level adds the rest. */
export const visitedThickness = (thickness: number): number =>
  thickness > MAX_VISITED_THICKNESS ? DEFAULT_REMESH_SETTINGS.thickness : thickness;

/** Throws a `TooLargeError` unless the contouring will fit too. */
export async function survey(
  work: Workspace,
  source: GpuSource,
  settings: RemeshSettings,
  pass: Pass = {},
): Promise<Survey> {
  const { mode, resolution, thickness } = settings;
  const { levels = [], basePlane, cutaway, drains } = pass;
  const { box } = source;
  const standOff = visitedThickness(thickness) / 2;
  const radius = gapRadius(settings);
  const drainRadius = drains?.length ? (settings.drain ?? 0) / 2 : 0;
  // One voxel more holds the other corners of every cell that has a corner inside.
  const growth = levels
    .filter(isOutwards)
    .reduce((sum, { distance }) => sum + distance + 1, Math.max(standOff, radius) + 1);
  const cutting = Boolean(basePlane ?? cutaway ?? drainRadius);
  const grid = gridAround(box, resolution, growth + (cutting ? drainRadius + 2 : 0));
  const { voxelSize } = grid;
  const vertices = { sourcePositions: await placeOnGrid(work, grid, source), voxelSize };
  const walk = await prepareWalk(work, vertices, source.triangles, Math.max(standOff, NEAR_RADIUS) + 1);
  const gaps =
    mode === 'solid' && radius > 0 && source.openEdges
      ? { walk: await prepareWalk(work, vertices, source.openEdges, radius + 1), radius }
      : undefined;
  const walks = gaps ? [walk, gaps.walk] : [walk];

  const room = vec3.scale([1, 1, 1], growth * voxelSize);
  const around = { min: vec3.subtract(box.min, room), max: vec3.add(box.max, room) };
  for (const [cutters, margin] of [
    [{ basePlane, cutaway }, 1.5],
    [{ drains }, 1.5 + drainRadius],
  ] as const) {
    const cuts = cutterTriangles(cutters, around);
    if (cuts.indices.length === 0) continue;
    const sourcePositions = work.upload('cutter vertices', toVoxels(grid, cuts.positions));
    walks.push(await prepareWalk(work, { sourcePositions, voxelSize }, uploadTriangles(work, cuts), margin));
  }

  const band = await seedBand(work, grid, walks, async (occupied) => {
    for (const level of levels) await markLevelBricks(work, grid, level, occupied);
  });
  const plain = await (mode === 'shell'
    ? signShell(work, band, walk, standOff)
    : signSolid(work, band, walk, standOff, gaps));
  let body = plain.inside;
  for (const level of levels) body = await signLevel(work, grid, band, level, body);
  const shaping = { body, cutters: cuttersOnGrid(grid, pass, drainRadius) };
  const inside = cutting ? createMask(work, band, 'corners left by the cuts') : body;
  if (cutting)
    await work.run({ kernel: 'carve:cut', items: band.brickCount, cost: 32 }, { ...band, ...shaping, output: inside });

  const signs = { inside, thickZone: plain.thickZone };
  const cells = await findCells(work, grid, band, signs);
  const slabs = planSlabs(work, cells.layers);
  return { mode, grid, walk, band, signs, cells, slabs, levels, basePlane, standOff, shaping };
}
