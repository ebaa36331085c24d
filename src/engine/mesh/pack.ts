import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { prepareCompact } from '../primitives/scan.ts';
import type { Workspace } from '../remesh/workspace.ts';
import type { GpuMesh } from './gpu-mesh.ts';
import { entryKernels, forEach } from './work.ts';

export interface PackedMesh extends GpuMesh {
  /** For each vertex, its number before. They ascend. */
  readonly origins: BufferHandle;
}

/** The mesh without the vertices that no triangle uses. The new buffers belong to the workspace. */
export type Pack = (space: Workspace, mesh: GpuMesh) => Promise<PackedMesh>;

export async function preparePack(gpu: Gpu): Promise<Pack> {
  const [kernels, compact] = await Promise.all([
    entryKernels(gpu, { name: 'mesh/pack' }, ['markUsed', 'moveVertices', 'renameCorners']),
    prepareCompact(gpu),
  ]);
  return async (space, mesh) => {
    const cornerCount = 3 * mesh.triangleCount;
    const newFromOld = space.buffer('new vertex numbers', 4 * mesh.vertexCount);
    const oldFromNew = space.buffer('old vertex numbers', 4 * mesh.vertexCount);
    const total = { buffer: space.buffer('vertex count', 4), index: 0 };
    const bindings = { positions: mesh.positions, indices: mesh.indices, newFromOld, oldFromNew };
    gpu.submit('pack', (recorder) => {
      forEach(recorder, kernels.markUsed, cornerCount, bindings);
      compact(recorder, { input: newFromOld, output: oldFromNew, count: mesh.vertexCount, total });
    });
    const [vertexCount] = new Uint32Array(await space.read(total.buffer, 4));
    const positions = space.buffer('positions', 12 * vertexCount);
    const { STORAGE, INDEX, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const indices = space.buffer('indices', 4 * cornerCount, STORAGE | INDEX | COPY_SRC | COPY_DST);
    gpu.submit('pack', (recorder) => {
      forEach(recorder, kernels.moveVertices, vertexCount, { ...bindings, packedPositions: positions });
      forEach(recorder, kernels.renameCorners, cornerCount, { ...bindings, packedIndices: indices });
    });
    space.free(newFromOld, total.buffer);
    return { ...mesh, positions, indices, vertexCount, origins: oldFromNew };
  };
}
