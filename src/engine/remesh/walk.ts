import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { TooLargeError } from './errors.ts';
import type { Launch, Workspace } from './workspace.ts';

/** Triangles on the GPU, cut into rows for the kernels that visit the corners near them. See `walk.wesl`. */
export interface Walk {
  readonly source: { readonly sourcePositions: BufferHandle; readonly sourceIndices: BufferHandle };
  readonly triangles: number;
  readonly rowStarts: BufferHandle;
  /** At least their number. A row past the last one holds no corners. */
  readonly rows: number;
  /** The furthest that a pass may reach, in voxels. */
  readonly margin: number;
  /** The mean width of a row, in voxels. */
  readonly rowWidth: number;
}

const MAX_ROWS = 2 ** 31;

/** More than the `TOLERANCE` of `triangle.wesl` and the GPU's rounding together. */
const SLACK = 0.003;

/** Without a branch, which on a scan goes either way at random and would take most of the time. */
const larger = (a: number, b: number): number => (a + b + Math.abs(a - b)) / 2;
const extentOf = (u: number, v: number): number => (Math.abs(u) + Math.abs(v) + Math.abs(u - v)) / 2;

/** Indices on the GPU. Their sizes bound the number of rows on any grid, which saves a wait for the GPU's own count. */
export interface GpuTriangles {
  readonly indices: BufferHandle;
  readonly count: number;
  /** The sum of their longest extents along an axis, in the model's units. */
  readonly extent: number;
  /** An upper bound. */
  readonly area: number;
}

export function uploadTriangles(work: Workspace, { positions, indices }: TriangleMesh): GpuTriangles {
  // Sent first, so that it travels while the triangles are measured.
  const buffer = work.upload('source triangles', indices);
  let extent = 0;
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    extent += larger(extentOf(ux, vx), larger(extentOf(uy, vy), extentOf(uz, vz)));
    area += (Math.abs(uy * vz - uz * vy) + Math.abs(uz * vx - ux * vz) + Math.abs(ux * vy - uy * vx)) / 2;
  }
  return { indices: buffer, count: indices.length / 3, extent, area };
}

/** `sourcePositions` are in voxels. */
export async function prepareWalk(
  work: Workspace,
  { sourcePositions, voxelSize }: { sourcePositions: BufferHandle; voxelSize: number },
  { indices, count: triangles, extent, area }: GpuTriangles,
  margin: number,
): Promise<Walk> {
  const rows = Math.ceil(extent / voxelSize + triangles * (2 * (margin + SLACK) + 1));
  if (rows > MAX_ROWS) throw new TooLargeError('2 billion rows of triangles', rows / MAX_ROWS);
  const source = { sourcePositions, sourceIndices: indices };
  const counts = work.counts(triangles);
  await work.run(
    { kernel: 'seed:countRows', items: triangles },
    { ...source, counts, walk: { triangles, margin, reach: margin } },
  );
  const rowStarts = await work.scan('row starts', counts, triangles);
  return { source, triangles, rowStarts, rows, margin, rowWidth: area / voxelSize ** 2 / rows };
}

export const walkBindings = ({ source, triangles, rowStarts, margin }: Walk, reach: number): Bindings => ({
  ...source,
  rowStarts,
  walk: { triangles, margin, reach },
});

/** Runs a kernel over the corners within `reach` voxels of each triangle. */
export function runWalk(
  work: Workspace,
  walk: Walk,
  { reach, ...launch }: Omit<Launch, 'items' | 'cost'> & { readonly reach: number },
  bindings: Bindings,
): Promise<void> {
  const cost = 8 + (walk.rowWidth + 2 * reach) * (2 * reach + 1);
  return work.run({ ...launch, items: walk.rows, cost }, { ...bindings, ...walkBindings(walk, reach) });
}
