/** One surface from many depth maps, fused in the remesher's narrow band. */
import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { ComputeRequest } from '../gpu/kernels.ts';
import { readPaced } from '../gpu/paced-reads.ts';
import { readMesh, releaseMesh } from '../mesh/gpu-mesh.ts';
import { createMask, seedBand } from '../remesh/band.ts';
import { findCells } from '../remesh/cells.ts';
import { contourCells } from '../remesh/contour.ts';
import { TooLargeError } from '../remesh/errors.ts';
import { draftOf } from '../remesh/finish.ts';
import { BRICK_CORNERS, gridAround } from '../remesh/grid.ts';
import { planSlabs } from '../remesh/slabs.ts';
import { Workspace } from '../remesh/workspace.ts';
import type { DepthMaps } from './depth-maps.ts';

export interface FuseOptions extends WorkControl {
  /** The usual distance from a camera to what it sees. What no camera comes near is background, and is left out. */
  readonly distance: number;
  /**
   * The points of the capture's features, in the splats' coordinates. Splats paint a plain backdrop at any depth, so
   * what lies far outside these is no surface.
   */
  readonly features: Float64Array;
  /** Voxels along the subject's longest side. By default they follow the size of a pixel. */
  readonly resolution?: number;
}

export interface Fused {
  /** Closed, and relative to the maps' origin. */
  readonly mesh: TriangleMesh;
  /** By vertex, 0 where the mesh only closes off what no view has seen. */
  readonly isSeen: Uint32Array;
  readonly voxelSize: number;
  /** The length that a pixel of the depth maps usually covers on the subject. */
  readonly pixelSize: number;
}

/** In viewing distances. */
const BACKGROUND = 2;
const SAMPLES = 2 ** 15;
/** Fewer do not tell where the subject ends. */
const FEW_FEATURES = 100;
/** The share of the samples on each side that may be strays, and how far beyond the others they may lie. */
const [STRAY_SHARE, STRAY_REACH] = [0.005, 0.2];
const [PIXELS_PER_VOXEL, FINEST_BY_DEFAULT] = [2, 512];
/** In voxels: how far from a view's surface a corner takes its distance, and how far the band reaches at least. */
const [TRUNCATION, BAND_REACH] = [4, 3];
const COARSER = 1.3;
export const NO_SURFACE = 'its splats show no surface that several photos agree on. Train them further first';

const kernelOf = (file: string, entry: string): ComputeRequest => ({ name: `fuse/${file}`, entry });

/** Around all but a few of the points. A thin part may stand out between them, so it has room to spare on every side. */
function roomyBox(points: readonly vec3.Vec3[], margin: number): bounds.Bounds {
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const at = (share: number): vec3.Vec3 =>
    vec3.at(
      sorted.map((along) => along[Math.round(share * (points.length - 1))]),
      0,
    );
  const core = { min: at(STRAY_SHARE), max: at(1 - STRAY_SHARE) };
  const room = vec3.scale([1, 1, 1], STRAY_REACH * bounds.longestSide(core) + margin);
  return { min: vec3.subtract(core.min, room), max: vec3.add(core.max, room) };
}

async function findSubject(
  work: Workspace,
  { cameras, views, depths, origin }: DepthMaps,
  { distance, features }: FuseOptions,
): Promise<{ box: bounds.Bounds; pixelSize: number }> {
  const samplesEach = Math.ceil(SAMPLES / cameras.length);
  const items = samplesEach * cameras.length;
  const samples = work.buffer('surface samples', 16 * items);
  await work.run({ kernel: kernelOf('surface', 'takeSamples'), items }, { views, depths, samples, samplesEach });
  const values = new Float32Array(await work.read(samples, 16 * items));
  const pointOf = (i: number): vec3.Vec3 => [values[4 * i], values[4 * i + 1], values[4 * i + 2]];
  const count = features.length / 3;
  const length = count < FEW_FEATURES ? 0 : Math.min(SAMPLES, count);
  const found = Array.from({ length }, (_, i) =>
    vec3.subtract(vec3.at(features, Math.floor((i * count) / length)), origin),
  );
  const known = length > 0 ? roomyBox(found, 0) : undefined;
  const near = [...Array(items).keys()].filter(
    (i) =>
      values[4 * i + 3] > 0 &&
      values[4 * i + 3] < BACKGROUND * distance &&
      (!known || pointOf(i).every((value, axis) => value > known.min[axis] && value < known.max[axis])),
  );
  if (near.length === 0) throw new Error(NO_SURFACE);
  const pixelSize = upperMedian(near.map((i) => values[4 * i + 3] / cameras[Math.floor(i / samplesEach)].fx));
  return { box: roomyBox(near.map(pointOf), pixelSize), pixelSize };
}

async function fuseAt(
  work: Workspace,
  { cameras, views, depths }: DepthMaps,
  box: bounds.Bounds,
  voxelSize: number,
): Promise<Pick<Fused, 'mesh' | 'isSeen'>> {
  const grid = gridAround(box, bounds.longestSide(box) / voxelSize, 0);
  const band = await seedBand(work, grid, [], async (occupied) => {
    const bindings = {
      grid: { bricks: grid.bricks },
      views,
      depths,
      occupied,
      marking: { ...grid, reach: BAND_REACH },
    };
    for (const [viewIndex, { width, height }] of cameras.entries()) {
      const launch = { kernel: kernelOf('surface', 'markBricks'), items: width * height, share: 0.1 / cameras.length };
      await work.run(launch, { ...bindings, viewIndex });
    }
  });
  const corners = BRICK_CORNERS * band.brickCount;
  const fusing = { ...grid, truncation: TRUNCATION, viewCount: cameras.length };
  const [distances, blurred] = ['fused', 'blurred'].map((label) => work.buffer(`${label} distances`, 4 * corners));
  const inside = createMask(work, band, 'inside corners');
  const raw = { ...band, views, depths, distances, blurred, inside, fusing };
  await work.run({ kernel: kernelOf('distances', 'fuse'), items: corners, cost: cameras.length, share: 0.7 }, raw);
  await work.run({ kernel: kernelOf('distances', 'blur'), items: corners, share: 0.1 }, raw);
  work.free(distances);
  const field = { ...raw, distances: blurred };
  await work.run({ kernel: kernelOf('distances', 'clearRim'), items: band.brickCount, cost: 64 }, field);
  if (!new Uint32Array(await work.read(inside, inside.size)).some(Boolean)) throw new Error(NO_SURFACE);

  const cells = await findCells(work, grid, band, { inside, thickZone: createMask(work, band, 'thickened corners') });
  const contour = await contourCells(work, { grid, band, cells, slabs: planSlabs(work, cells.layers) }, (slab, own) =>
    work.run({ kernel: kernelOf('distances', 'placeVertices'), items: slab.vertices }, { ...field, ...own }),
  );
  const { solidPositions: positions, vertexCount } = contour.quads;
  const isSeen = work.buffer('seen vertices', 4 * vertexCount);
  await work.run(
    { kernel: kernelOf('distances', 'judgeVertices'), items: vertexCount },
    { ...field, positions, isSeen },
  );
  const draft = await draftOf(work, contour);
  return {
    mesh: await readMesh(work.gpu, draft).finally(() => releaseMesh(draft)),
    isSeen: new Uint32Array(await readPaced(work.gpu, isSeen, 4 * vertexCount)),
  };
}

/** Where the GPU has no room for the band, the voxels grow until it has. */
export async function fuseDepthMaps(gpu: Gpu, maps: DepthMaps, options: FuseOptions): Promise<Fused> {
  const work = new Workspace(gpu, options);
  try {
    const { box, pixelSize } = await findSubject(work, maps, options);
    const side = bounds.longestSide(box) / (1 + 2 * STRAY_REACH);
    const resolution = options.resolution ?? Math.min(FINEST_BY_DEFAULT, side / (PIXELS_PER_VOXEL * pixelSize));
    for (let voxelSize = side / resolution; ; voxelSize *= COARSER) {
      try {
        return { ...(await fuseAt(work, maps, box, voxelSize)), voxelSize, pixelSize };
      } catch (error) {
        if (!(error instanceof TooLargeError) || voxelSize > side / 16) throw error;
        work.release();
      }
    }
  } finally {
    work.release();
  }
}
