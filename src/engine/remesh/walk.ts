import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { TooLargeError } from './errors.ts';
import type { Launch, Workspace } from './workspace.ts';

/** Triangles on the GPU, cut into rows for the kernels that visit the corners near them. See `walk.wesl`. */
export interface Walk {
  readonly source: { readonly sourcePositions: BufferHandle; readonly sourceIndices: BufferHandle };
  readonly triangles: number;
  readonly rowStarts: BufferHandle;
  readonly rows: number;
  /** The furthest that a pass may reach, in voxels. */
  readonly margin: number;
  /** The mean width of a row, in voxels. */
  readonly rowWidth: number;
}

const MAX_ROWS = 2 ** 31;

/** Upper bounds on the sums of the triangles' longest extents and of their areas. */
function measure(voxels: Float32Array, indices: Uint32Array): { extent: number; area: number } {
  let [extent, area] = [0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const ux = voxels[b] - voxels[a];
    const uy = voxels[b + 1] - voxels[a + 1];
    const uz = voxels[b + 2] - voxels[a + 2];
    const vx = voxels[c] - voxels[a];
    const vy = voxels[c + 1] - voxels[a + 1];
    const vz = voxels[c + 2] - voxels[a + 2];
    extent += Math.max(Math.abs(ux) + Math.abs(vx), Math.abs(uy) + Math.abs(vy), Math.abs(uz) + Math.abs(vz));
    area += (Math.abs(uy * vz - uz * vy) + Math.abs(uz * vx - ux * vz) + Math.abs(ux * vy - uy * vx)) / 2;
  }
  return { extent, area };
}

/** `sourcePositions` holds `voxels`. */
export async function prepareWalk(
  work: Workspace,
  { voxels, sourcePositions }: { voxels: Float32Array; sourcePositions: BufferHandle },
  indices: Uint32Array<ArrayBuffer>,
  margin: number,
): Promise<Walk> {
  const triangles = indices.length / 3;
  const { extent, area } = measure(voxels, indices);
  const mostRows = extent + triangles * (2 * margin + 2);
  if (mostRows > MAX_ROWS) throw new TooLargeError('2 billion rows of triangles', mostRows / MAX_ROWS);
  const source = { sourcePositions, sourceIndices: work.upload('source triangles', indices) };
  const { starts, total } = await work.count(
    'row starts',
    { kernel: 'seed:countRows', items: triangles },
    { ...source, walk: { triangles, margin, reach: margin } },
  );
  return { source, triangles, rowStarts: starts, rows: total, margin, rowWidth: area / total };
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
