import type { Bodies, FaceTopology } from '../../geometry/health/findings.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { prepareEdges } from '../mesh/edges.ts';
import type { GpuMesh } from '../mesh/gpu-mesh.ts';
import { prepareWeld, uploadRanges } from '../mesh/weld.ts';
import { entryKernels, forEach } from '../mesh/work.ts';
import type { Workspace } from '../remesh/workspace.ts';

export interface FoundTopology extends FaceTopology {
  readonly parts: number;
  /** By corner, and left on the GPU, since only faults need them: its vertex after merging, and its edge's leader. */
  readonly welded: BufferHandle;
  readonly leaders: BufferHandle;
}

export type FindTopology = (space: Workspace, mesh: GpuMesh, bodies: Bodies) => Promise<FoundTopology>;

export async function prepareTopology(gpu: Gpu): Promise<FindTopology> {
  const [weld, { find, separate }, kernels] = await Promise.all([
    prepareWeld(gpu),
    prepareEdges(gpu),
    entryKernels(gpu, { name: 'health/topology' }, ['uniteFans', 'flagCorners', 'uniteSides', 'namePatches']),
  ]);
  return async (space, given, { vertexStarts }) => {
    const mesh = weld(space, given, uploadRanges(space, vertexStarts));
    const { leaders, edgeUses, readTopology } = find(space, mesh);
    const faceCount = mesh.triangleCount;
    const scratch = {
      edgeUses,
      // First of the corners, and then of the faces' two sides.
      parents: space.buffer('sets', 12 * faceCount),
      mixedUses: space.buffer('twins', 12 * faceCount),
      vertexFans: space.buffer('fans of vertices', 4 * mesh.vertexCount),
      faceFlags: space.buffer('face flags', 4 * faceCount),
      patches: space.buffer('patches', 4 * faceCount),
    };
    const bindings = { ...scratch, leaders, indices: mesh.indices };
    gpu.submit('fans', (recorder) => {
      for (const kernel of [separate, kernels.uniteFans, kernels.flagCorners])
        forEach(recorder, kernel, 3 * faceCount, bindings);
    });
    gpu.submit('patches', (recorder) => {
      forEach(recorder, separate, 2 * faceCount, bindings);
      forEach(recorder, kernels.uniteSides, 3 * faceCount, bindings);
      forEach(recorder, kernels.namePatches, faceCount, bindings);
    });
    const [flags, patches, { components }] = await Promise.all([
      space.read(scratch.faceFlags, 4 * faceCount),
      space.read(scratch.patches, 4 * faceCount),
      readTopology(),
    ]);
    space.free(...Object.values(scratch));
    const found = { flags: new Uint32Array(flags), patches: new Uint32Array(patches) };
    return { ...found, parts: components, welded: mesh.indices, leaders };
  };
}
