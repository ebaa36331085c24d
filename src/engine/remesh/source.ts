import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { RemeshError } from './errors.ts';
import type { Grid } from './grid.ts';
import { uploadTriangles, type GpuTriangles } from './walk.ts';
import { BINDING_LIMIT, type Workspace } from './workspace.ts';

export interface RemeshSource extends TriangleMesh {
  /** Pairs of vertices. In solid mode, the gaps beside these edges are closed. */
  readonly openEdges?: Uint32Array<ArrayBuffer>;
  /** A unit vector, for the cut and the drain holes. By default +y. */
  readonly up?: Vec3;
}

/** A source on the GPU, in the model's units. It serves any number of passes, on any grid. */
export interface GpuSource {
  readonly positions: BufferHandle;
  readonly vertexCount: number;
  readonly box: bounds.Bounds;
  readonly triangles: GpuTriangles;
  /** The open edges, as triangles without area. */
  readonly openEdges?: GpuTriangles;
}

function segmentsAsTriangles(edges: Uint32Array): Uint32Array<ArrayBuffer> {
  return new Uint32Array((edges.length / 2) * 3).map((_, i) => edges[2 * Math.floor(i / 3) + Math.min(i % 3, 1)]);
}

export function uploadSource(work: Workspace, { positions, indices, openEdges }: RemeshSource): GpuSource {
  if (indices.length === 0) throw new RemeshError('it has no triangles');
  if (Math.max(positions.byteLength, indices.byteLength) > work.gpu.memory.maxBindingSize)
    throw new RemeshError(`its ${indices.length / 3} triangles need more than ${BINDING_LIMIT}`);
  for (let i = 0; i < positions.length; i++)
    if (!Number.isFinite(positions[i])) throw new RemeshError('it has vertices that are not finite');
  const box = bounds.ofPositions(positions);
  if (bounds.longestSide(box) === 0) throw new RemeshError('all its vertices are at one point');
  return {
    box,
    positions: work.upload('source vertices', positions),
    vertexCount: positions.length / 3,
    triangles: uploadTriangles(work, { positions, indices }),
    openEdges: openEdges?.length
      ? uploadTriangles(work, { positions, indices: segmentsAsTriangles(openEdges) })
      : undefined,
  };
}

/** A copy of positions, in voxels. */
export async function placeOnGrid(
  work: Workspace,
  { origin, voxelSize }: Omit<Grid, 'bricks'>,
  { positions, vertexCount }: Pick<GpuSource, 'positions' | 'vertexCount'>,
): Promise<BufferHandle> {
  const voxels = work.buffer('vertices in voxels', 12 * vertexCount);
  // The GPU holds the origin in single precision, and `start` makes up for that.
  const start = origin.map((value) => (Math.fround(value) - value) / voxelSize);
  const bindings = { sourcePositions: positions, voxels, placing: { origin, scale: 1 / voxelSize, start } };
  await work.run({ kernel: 'seed:toVoxels', items: 3 * vertexCount, cost: 1 }, bindings);
  return voxels;
}
