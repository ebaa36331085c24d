/** The way of a solid from the GPU into the scene. Its file is written to be saved, and is never parsed. */
import { allStopped } from '../../engine/gpu/all-stopped.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import { markAsReadFrom } from '../../engine/gpu/paced-uploads.ts';
import { describeGpuMesh, type MeshDescription } from '../../engine/mesh/describe.ts';
import { readMesh, type GpuMesh } from '../../engine/mesh/gpu-mesh.ts';
import { modelOfGlb, writeGlb } from '../../formats/gltf/write-bare.ts';
import type { Bounds } from '../../geometry/maths/bounds.ts';
import { add, type Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { Model } from '../../geometry/models/model.ts';
import type { ModelInfo } from '../../ops/info.ts';
import { runInWorker } from '../../ops/worker/pool.ts';

export interface SolidFile {
  readonly glb: Blob;
  /** What the file opens as, if that is known. */
  readonly model?: Model;
}

export interface ReadSolid {
  readonly arrays: TriangleMesh;
  /** Exact, and without the origin. */
  readonly bounds: Bounds;
  readonly after: ModelInfo;
}

/** A mesh that is too large to measure on the GPU is measured by a worker. */
async function describe(
  gpu: Gpu,
  mesh: GpuMesh,
  arrays: Promise<TriangleMesh>,
  signal: AbortSignal,
): Promise<MeshDescription> {
  try {
    if (mesh.indices.size <= gpu.memory.maxBindingSize) return await describeGpuMesh(gpu, mesh, { signal });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  const info = await runInWorker('describeMesh', { mesh: await arrays, origin: [0, 0, 0] }, { signal });
  return { ...info.mesh!, bounds: info.bounds };
}

/** Reads a solid back and measures it. As long as its buffers live, uploading these arrays is a copy within the GPU. */
export async function readSolid(gpu: Gpu, mesh: GpuMesh, origin: Vec3, signal: AbortSignal): Promise<ReadSolid> {
  const reading = readMesh(gpu, mesh);
  const describing = describe(gpu, mesh, reading, signal);
  await allStopped<unknown>([reading, describing]);
  const [arrays, { bounds, ...measures }] = [await reading, await describing];
  markAsReadFrom(arrays.positions, mesh.positions);
  markAsReadFrom(arrays.indices, mesh.indices);
  const placed = { min: add(bounds.min, origin), max: add(bounds.max, origin) };
  const counts = { splats: 0, shDegree: 0, triangles: mesh.triangleCount, points: 0, curves: 0 };
  return { arrays, bounds, after: { ...counts, bounds: placed, warnings: [], mesh: measures } };
}

export async function solidFile(
  { arrays, bounds }: ReadSolid,
  origin: Vec3,
  colors?: Uint8Array<ArrayBuffer>,
): Promise<SolidFile> {
  const mesh = { ...arrays, colors, bounds };
  return { glb: await writeGlb(mesh, origin), model: modelOfGlb(mesh, origin) };
}
