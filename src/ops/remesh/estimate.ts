import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { setAreaNormal } from '../../geometry/meshes/normals.ts';
import { inCoarserVoxels, type RemeshRequest } from '../../geometry/meshes/remesh-request.ts';
import { MAX_VISITED_THICKNESS } from '../../geometry/meshes/remesh-settings.ts';

/** All that an estimate needs to know of a mesh, whatever the settings. */
export interface SurfaceSize {
  readonly triangles: number;
  readonly longestSide: number;
  /** The triangles' shadows along the three axes, summed: a surface crosses that many edges of a unit grid. */
  readonly shadowArea: number;
}

export interface RemeshEstimate {
  /** In the units of the source's file. */
  readonly voxelSize: number;
  readonly triangles: number;
  /** The GPU memory that it takes in one slab. With less memory, the work is cut into several slabs. */
  readonly bytes: number;
}

/** Measured on scans: what a quad costs, and what is added by each voxel of the band's depth and by a solid with a BVH. */
const BYTES_PER_QUAD = { fixed: 100, perReach: 9, ofEarlierSolid: 420 };
const BYTES_PER_TRIANGLE = 26;

export function measureSurface(mesh: TriangleMesh): SurfaceSize {
  const { positions, indices } = mesh;
  const normal = new Float64Array(3);
  let shadowArea = 0;
  for (let i = 0; i < indices.length; i += 3) {
    setAreaNormal(normal, mesh, i);
    for (let axis = 0; axis < 3; axis++) shadowArea += Math.abs(normal[axis]) / 2 || 0;
  }
  return { triangles: indices.length / 3, longestSide: bounds.longestSide(bounds.ofPositions(positions)), shadowArea };
}

/** From the source's area. It cannot know what is hidden inside, which counts too, or which sheets get a second side. */
export function estimateRemesh(surface: SurfaceSize, request: RemeshRequest, millimetresPerUnit = 1): RemeshEstimate {
  const printed = request.size ?? surface.longestSide * millimetresPerUnit;
  const settings = inCoarserVoxels(request, { longestSide: printed, height: printed }, request.resolution);
  const { resolution, mode, thickness, faces = Infinity, offset = 0, hollow = 0 } = settings;
  const voxelSize = surface.longestSide / resolution;
  const crossings = surface.shadowArea / voxelSize ** 2 || 0;
  const quads = crossings * (mode === 'shell' || hollow ? 2 : 1);
  const isThick = thickness > MAX_VISITED_THICKNESS;
  const earlierSolids = Number(isThick) + Number(offset !== 0) + Number(hollow !== 0);
  const bytes =
    BYTES_PER_QUAD.fixed * quads +
    (BYTES_PER_QUAD.perReach * (2 + (isThick ? 2 : thickness)) + BYTES_PER_QUAD.ofEarlierSolid * earlierSolids) *
      crossings +
    BYTES_PER_TRIANGLE * surface.triangles;
  return { voxelSize, triangles: Math.min(faces, 2 * Math.round(quads)), bytes: Math.round(bytes) };
}
