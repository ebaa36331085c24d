import type { Bounds } from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { RemeshMode, RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import { createMask, seedBand, type Band } from './band.ts';
import { findCells, type Cells } from './cells.ts';
import { cuttersOnGrid, cutterTriangles, type Cutters } from './cutters.ts';
import { gridAround, toVoxels, type Grid } from './grid.ts';
import { signReshaped, type Reshaping } from './reshape.ts';
import { signShell, signSolid, NEAR_RADIUS, type Signs } from './signs.ts';
import { planSlabs, type Slab } from './slabs.ts';
import { prepareWalk, type Walk } from './walk.ts';
import type { Workspace } from './workspace.ts';

export interface RemeshSource extends TriangleMesh {
  /** Pairs of vertices. In solid mode, the gaps beside these edges are closed. */
  readonly openEdges?: Uint32Array<ArrayBuffer>;
  /** A unit vector, for the cut and the drain holes. By default +y. */
  readonly up?: vec3.Vec3;
}

/** One contouring. With `reshaping`, its source is the solid that an earlier pass made. */
export interface Pass extends Cutters {
  readonly reshaping?: Reshaping;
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
  /** What `crossings.wesl` must know of the pass. */
  readonly shaping: Bindings;
}

/** A plug's cost grows as the cube of its radius. Wider holes are left to the caps. */
const MAX_GAP_RADIUS = 16;

/** In voxels. Unless it is set, it grows with the resolution, so that a gap which closes at 256 stays closed. */
const gapRadius = ({ resolution, gap }: RemeshSettings): number =>
  gap === undefined ? Math.max(1, resolution / 256) : Math.min(gap / 2, MAX_GAP_RADIUS);

function segmentsAsTriangles(edges: Uint32Array): Uint32Array<ArrayBuffer> {
  return new Uint32Array((edges.length / 2) * 3).map((_, i) => edges[2 * Math.floor(i / 3) + Math.min(i % 3, 1)]);
}

/** Throws a `TooLargeError` unless the contouring will fit too. */
export async function survey(
  work: Workspace,
  { positions, indices, openEdges }: RemeshSource,
  box: Bounds,
  settings: RemeshSettings,
  pass: Pass = {},
): Promise<Survey> {
  const { mode, resolution, thickness, offset = 0, hollow = 0, drain = 0, cut } = settings;
  const { reshaping } = pass;
  const standOff = reshaping?.distance ?? thickness / 2;
  const radius = gapRadius(settings);
  // One voxel more holds the other corners of every cell that has a corner inside.
  const growth = Math.max(thickness / 2, radius) + Math.max(offset, 0) + 1;
  const reach = offset || hollow || cut ? Math.max(Math.abs(offset), hollow, drain / 2 + hollow / 4) + 2 : 0;
  const grid = gridAround(box, resolution, growth + reach);
  const upload = (points: Float32Array): Parameters<typeof prepareWalk>[1] => {
    const voxels = toVoxels(grid, points);
    return { voxels, sourcePositions: work.upload('source vertices', voxels) };
  };
  const vertices = upload(positions);
  const walk = await prepareWalk(work, vertices, indices, Math.max(standOff, NEAR_RADIUS) + 1);
  const gaps =
    mode === 'solid' && radius > 0 && openEdges?.length
      ? { walk: await prepareWalk(work, vertices, segmentsAsTriangles(openEdges), radius + 1), radius }
      : undefined;
  const walks = gaps ? [walk, gaps.walk] : [walk];

  const room = vec3.scale([1, 1, 1], growth * grid.voxelSize);
  const cuts = cutterTriangles(pass, { min: vec3.subtract(box.min, room), max: vec3.add(box.max, room) });
  const cutting = cuts.indices.length > 0;
  if (cutting)
    walks.push(await prepareWalk(work, upload(cuts.positions), cuts.indices, 1.5 + (pass.drains ? drain / 2 : 0)));

  const band = await seedBand(work, grid, walks);
  const { inside: body, thickZone } = await (reshaping
    ? signReshaped(work, band, walk, reshaping)
    : mode === 'shell'
      ? signShell(work, band, walk, standOff)
      : signSolid(work, band, walk, standOff, gaps));
  const shaping = { body, cutters: cuttersOnGrid(grid, pass, drain), shrinking: reshaping?.kind === 'shrink' };
  const inside = cutting ? createMask(work, band, 'corners left by the cuts') : body;
  if (cutting)
    await work.run({ kernel: 'carve:cut', items: band.brickCount, cost: 32 }, { ...band, ...shaping, output: inside });

  const signs = { inside, thickZone };
  const cells = await findCells(work, grid, band, signs);
  const slabs = planSlabs(cells.layers, { maxBindingSize: work.gpu.memory.maxBindingSize, freeBytes: work.freeBytes });
  return { mode, grid, walk, band, signs, cells, slabs, standOff, shaping };
}
