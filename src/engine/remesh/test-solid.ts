import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { readMesh, releaseMesh, type GpuMesh } from '../mesh/gpu-mesh.ts';
import { remesh, type Remeshed } from './remesh.ts';

type OnCpu<Result> = Omit<Result, 'mesh'> & { mesh: TriangleMesh };

/** The same result with its mesh read back, and nothing of it left on the GPU. */
export async function onCpu<Result extends { mesh: GpuMesh }>(gpu: Gpu, result: Result): Promise<OnCpu<Result>> {
  const mesh = await readMesh(gpu, result.mesh);
  releaseMesh(result.mesh);
  gpu.memory.trim();
  return { ...result, mesh };
}

export const remeshOnCpu = async (...given: Parameters<typeof remesh>): Promise<OnCpu<Remeshed>> =>
  onCpu(given[0], await remesh(...given));
