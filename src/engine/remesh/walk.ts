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

/** Upper bounds on the number of rows and on the area. Knowing the first here saves a wait for the GPU's own count. */
function measure(voxels: Float32Array, indices: Uint32Array, margin: number): { rows: number; area: number } {
  const surplus = 2 * (margin + SLACK) + 1;
  let rows = 0;
  let area = 0;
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
    rows += Math.floor(larger(extentOf(ux, vx), larger(extentOf(uy, vy), extentOf(uz, vz))) + surplus);
    area += (Math.abs(uy * vz - uz * vy) + Math.abs(uz * vx - ux * vz) + Math.abs(ux * vy - uy * vx)) / 2;
  }
  return { rows, area };
}

/** `sourcePositions` holds `voxels`. */
export async function prepareWalk(
  work: Workspace,
  { voxels, sourcePositions }: { voxels: Float32Array; sourcePositions: BufferHandle },
  indices: Uint32Array<ArrayBuffer>,
  margin: number,
): Promise<Walk> {
  const triangles = indices.length / 3;
  // Sent first, so that it travels while the triangles are measured.
  const source = { sourcePositions, sourceIndices: work.upload('source triangles', indices) };
  const counts = work.counts(triangles);
  await work.run(
    { kernel: 'seed:countRows', items: triangles },
    { ...source, counts, walk: { triangles, margin, reach: margin } },
  );
  const rowStarts = await work.scan('row starts', counts, triangles);
  const { rows, area } = measure(voxels, indices, margin);
  if (rows > MAX_ROWS) throw new TooLargeError('2 billion rows of triangles', rows / MAX_ROWS);
  return { source, triangles, rowStarts, rows, margin, rowWidth: area / rows };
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
