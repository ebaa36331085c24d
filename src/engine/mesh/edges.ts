import type { Topology } from '../../geometry/meshes/topology.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Workspace } from '../remesh/workspace.ts';
import type { GpuMesh } from './gpu-mesh.ts';
import { hashTable } from './weld.ts';
import { entryKernels, forEach } from './work.ts';

/** The buffers of `shaders/mesh/edges.wesl`. They belong to the workspace. */
export interface Edges {
  readonly leaders: BufferHandle;
  readonly edgeUses: BufferHandle;
  readonly readTopology: () => Promise<Topology>;
}

export interface EdgeFinder {
  /** The mesh must be welded. */
  readonly find: (space: Workspace, mesh: GpuMesh) => Edges;
  /** Makes each node of `parents` a set of its own. */
  readonly separate: Kernel;
}

export async function prepareEdges(gpu: Gpu): Promise<EdgeFinder> {
  const kernels = await entryKernels(gpu, { name: 'mesh/edges' }, ['enterEdges', 'separate', 'countUses', 'countAll']);
  const find: EdgeFinder['find'] = (space, { indices, vertexCount, triangleCount }) => {
    const cornerCount = 3 * triangleCount;
    const kept = {
      leaders: space.buffer('edge leaders', 4 * cornerCount),
      edgeUses: space.buffer('edge uses', 4 * cornerCount),
    };
    const scratch = {
      table: hashTable(space, cornerCount),
      parents: space.buffer('parts of vertices', 4 * vertexCount),
      usedVertices: space.buffer('used vertices', 4 * vertexCount),
    };
    const totals = space.buffer('totals', 12);
    const bindings = { indices, totals, ...kept, ...scratch };
    gpu.submit('edges', (recorder) => {
      forEach(recorder, kernels.enterEdges, cornerCount, bindings);
      forEach(recorder, kernels.separate, vertexCount, bindings);
      forEach(recorder, kernels.countUses, cornerCount, bindings);
      forEach(recorder, kernels.countAll, cornerCount, bindings);
    });
    space.free(...Object.values(scratch));
    const readTopology = async (): Promise<Topology> => {
      const [boundaryEdges, nonManifoldEdges, components] = new Uint32Array(await space.read(totals, 12));
      return { boundaryEdges, nonManifoldEdges, components };
    };
    return { ...kept, readTopology };
  };
  return { find, separate: kernels.separate };
}
