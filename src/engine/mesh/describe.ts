import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Topology } from '../../geometry/meshes/topology.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { prepareEdges, type EdgeFinder } from './edges.ts';
import type { GpuMesh } from './gpu-mesh.ts';
import { prepareWeld, type Weld } from './weld.ts';
import { forEach, withWorkspace } from './work.ts';

/** What `tessera info` tells of a mesh. The area and the volume are good to about seven digits. */
export interface MeshDescription extends Topology {
  readonly area: number;
  readonly volume: number;
  readonly watertight: boolean;
  /** Tight around the triangles. */
  readonly bounds: bounds.Bounds;
}

/** The faces that one thread adds up. */
const RUN = 128;
/** The floats of the `Measures` of `shaders/mesh/measure.wesl`. */
const MEASURES = { low: 0, twiceArea: 3, high: 4, cones: 7, normal: 8, apex: 12, floats: 16 };

/** Compiles what `describeGpuMesh` needs. */
export const prepareDescribe = (gpu: Gpu): Promise<[Weld, EdgeFinder, Kernel]> =>
  Promise.all([
    prepareWeld(gpu),
    prepareEdges(gpu),
    gpu.kernels.compute({ name: 'mesh/measure', constants: { RUN: `${RUN}u` } }),
  ]);

function addRuns(runs: Float32Array, scale: number): Pick<MeshDescription, 'area' | 'volume' | 'bounds'> {
  const [min, max] = [Array<number>(3).fill(Infinity), Array<number>(3).fill(-Infinity)];
  let [area, volume] = [0, 0];
  for (let at = 0; at < runs.length; at += MEASURES.floats) {
    area += runs[at + MEASURES.twiceArea] / 2;
    volume += runs[at + MEASURES.cones] / 6;
    for (let axis = 0; axis < 3; axis++) {
      volume += (scale * runs[at + MEASURES.apex + axis] * runs[at + MEASURES.normal + axis]) / 6;
      min[axis] = Math.min(min[axis], runs[at + MEASURES.low + axis]);
      max[axis] = Math.max(max[axis], runs[at + MEASURES.high + axis]);
    }
  }
  return {
    area: area / scale ** 2,
    volume: volume / scale ** 3,
    bounds: { min: vec3.at(min, 0), max: vec3.at(max, 0) },
  };
}

/** After merging equal positions. */
export async function describeGpuMesh(gpu: Gpu, mesh: GpuMesh, control: WorkControl = {}): Promise<MeshDescription> {
  const [weld, edges, measure] = await prepareDescribe(gpu);
  return withWorkspace(gpu, mesh.triangleCount, control, async (space) => {
    const runCount = Math.ceil(mesh.triangleCount / RUN);
    const runs = space.buffer('measures', 4 * MEASURES.floats * runCount);
    const scale = 2 ** -Math.round(Math.log2(bounds.longestSide(mesh.bounds) || 1));
    const sizes = { faceCount: mesh.triangleCount, scale };
    const { positions, indices } = mesh;
    gpu.submit('measure', (recorder) => forEach(recorder, measure, runCount, { positions, indices, runs, sizes }));
    const reads = [
      edges.find(space, weld(space, mesh)).readTopology(),
      space.read(runs, 4 * MEASURES.floats * runCount),
    ] as const;
    await allStopped<unknown>(reads);
    const [topology, measures] = await Promise.all(reads);
    const watertight = topology.components > 0 && topology.boundaryEdges === 0 && topology.nonManifoldEdges === 0;
    return { ...topology, ...addRuns(new Float32Array(measures), scale), watertight };
  });
}
