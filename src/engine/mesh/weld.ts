import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Workspace } from '../remesh/workspace.ts';
import type { GpuMesh } from './gpu-mesh.ts';
import { entryKernels, forEach } from './work.ts';

/**
 * The mesh with each corner at the first vertex that has its position. With `bodyStarts`, a buffer of where each body's
 * vertices start and the last one's end, only vertices of one body are merged. The new indices belong to the workspace.
 */
export type Weld = (space: Workspace, mesh: GpuMesh, bodyStarts?: BufferHandle) => GpuMesh;

/** A hash table for up to `count` keys. It is two thirds full at most, unless one binding cannot hold that. */
export function hashTable(space: Workspace, count: number): BufferHandle {
  const slots = Math.max(count + 1, Math.min(Math.ceil(1.5 * count), Math.floor(space.gpu.memory.maxBindingSize / 4)));
  return space.buffer('hash table', 4 * slots);
}

/** Ranges for `shaders/mesh/ranges.wesl`. */
export const uploadRanges = (space: Workspace, starts: readonly number[]): BufferHandle =>
  space.upload('ranges', Uint32Array.from(starts));

export async function prepareWeld(gpu: Gpu): Promise<Weld> {
  const kernels = await entryKernels(gpu, { name: 'mesh/weld' }, ['enterVertices', 'renameCorners']);
  return (space, mesh, rangeStarts = uploadRanges(space, [0, mesh.vertexCount])) => {
    const { positions, indices, vertexCount, triangleCount } = mesh;
    const table = hashTable(space, vertexCount);
    const slots = space.buffer('slots of vertices', 4 * vertexCount);
    const welded = space.buffer('welded indices', 12 * triangleCount);
    const bindings = { positions, indices, table, slots, welded, rangeStarts };
    gpu.submit('weld', (recorder) => {
      forEach(recorder, kernels.enterVertices, vertexCount, bindings);
      forEach(recorder, kernels.renameCorners, 3 * triangleCount, bindings);
    });
    space.free(table, slots);
    return { ...mesh, indices: welded };
  };
}
