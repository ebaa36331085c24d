/** The CPU's parts of a remesh, as they run in a worker. */
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import type { RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { describeMesh, type ModelInfo } from '../info.ts';
import { prepareSource, type PreparedSource } from './prepare.ts';

export interface SourceTask {
  readonly mesh: TriangleMesh;
  readonly settings: Pick<RemeshSettings, 'mode' | 'gap' | 'resolution'>;
}

export const runSourceTask = ({ mesh, settings }: SourceTask): PreparedSource =>
  prepareSource(mesh, settings.mode, settings);

export interface DescribeTask {
  readonly mesh: TriangleMesh;
  /** What the mesh's positions are stored relative to. */
  readonly origin: Vec3;
}

export const runDescribeTask = ({ mesh, origin }: DescribeTask): ModelInfo => describeMesh(mesh, origin);
