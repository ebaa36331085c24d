import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { BufferRange } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { readPaced } from '../gpu/paced-reads.ts';
import { PacedUploads } from '../gpu/paced-uploads.ts';
import { pageRanges, type PageRange } from '../gpu/paged-array.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';

/** A `TriangleMesh` in storage buffers, which may be longer than the counts need. */
export interface GpuMesh {
  /** Three tightly packed floats per vertex. */
  readonly positions: BufferHandle;
  /** Three u32s per triangle. */
  readonly indices: BufferHandle;
  readonly vertexCount: number;
  readonly triangleCount: number;
  /** Around all the positions, but not always tightly. */
  readonly bounds: bounds.Bounds;
}

/** The caller must pass the result to `releaseMesh`. */
export async function uploadMesh(
  gpu: Gpu,
  mesh: TriangleMesh,
  box: bounds.Bounds = bounds.ofPositions(mesh.positions),
): Promise<GpuMesh> {
  const uploads = new PacedUploads(gpu);
  const positions = uploads.add({ label: 'positions', owner: 'remesh' }, mesh.positions);
  let indices: BufferHandle | undefined;
  try {
    indices = uploads.add({ label: 'indices', owner: 'remesh' }, mesh.indices);
    await uploads.finish();
  } catch (error) {
    positions.release();
    indices?.release();
    throw error;
  }
  const [vertexCount, triangleCount] = [mesh.positions.length / 3, mesh.indices.length / 3];
  return { positions, indices, vertexCount, triangleCount, bounds: box };
}

export async function readMesh(gpu: Gpu, mesh: GpuMesh): Promise<TriangleMesh> {
  const [positions, indices] = await Promise.all([
    readPaced(gpu, mesh.positions, 12 * mesh.vertexCount),
    readPaced(gpu, mesh.indices, 12 * mesh.triangleCount),
  ]);
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

/** Takes one more reference to its buffers. */
export function retainMesh(mesh: GpuMesh): GpuMesh {
  mesh.positions.retain();
  mesh.indices.retain();
  return mesh;
}

export function releaseMesh({ positions, indices }: GpuMesh): void {
  positions.release();
  indices.release();
}

/** As a `SceneBvh` takes it. It shares the mesh's buffers. */
export function geometryOf({ triangleCount, ...rest }: GpuMesh): GeometryBuffers {
  return { ...rest, kind: 'triangles', elementCount: triangleCount };
}

/** Of a mesh's buffers, if it is to be drawn as it is. */
export const meshUsage = (): GPUBufferUsageFlags =>
  GPUBufferUsage.STORAGE | GPUBufferUsage.INDEX | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;

/** Runs of its triangles that each fit one binding. Only a very large remesh has more than one. */
export function triangleRanges(gpu: Gpu, { indices, triangleCount }: GpuMesh): (PageRange & { range: BufferRange })[] {
  // A range starts at a multiple of 256 bytes, and so of 64 triangles.
  return pageRanges(triangleCount, 64 * Math.floor(gpu.memory.maxBindingSize / 12 / 64)).map(({ first, count }) => ({
    first,
    count,
    range: new BufferRange(indices, 12 * first, 12 * count),
  }));
}
