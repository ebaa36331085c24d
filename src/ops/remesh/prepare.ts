import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import {
  DEFAULT_REMESH_SETTINGS,
  type RemeshMode,
  type RemeshSettings,
} from '../../geometry/meshes/remesh-settings.ts';
import { capHoles, type CappedMesh } from './cap-holes.ts';
import { cleanMesh } from './clean.ts';

export interface PreparedSource extends CappedMesh {
  /** How many of the triangles are the source's own. Caps follow them. */
  readonly ownTriangles: number;
  readonly warnings: readonly string[];
}

/** The triangles to hand to the GPU. Throws, without the file's name, if there is no surface among them. */
export function prepareSource(
  source: TriangleMesh,
  mode: RemeshMode,
  { gap, resolution = DEFAULT_REMESH_SETTINGS.resolution }: Partial<RemeshSettings> = {},
): PreparedSource {
  const count = source.indices.length / 3;
  if (count === 0) throw new Error('it has no triangles to remesh');
  const { mesh, notFinite, area } = cleanMesh(source);
  if (notFinite === count) throw new Error('all its triangles have vertices that are not finite');
  if (area === 0) throw new Error('all its triangles are degenerate, so it has no surface to remesh');
  const widest = gap && (gap * bounds.longestSide(bounds.ofPositions(mesh.positions))) / resolution;
  return {
    ...(mode === 'solid' ? capHoles(mesh, widest) : { ...mesh, openEdges: new Uint32Array(), holes: 0 }),
    ownTriangles: mesh.indices.length / 3,
    warnings: notFinite > 0 ? [`left out ${notFinite} triangles with vertices that are not finite`] : [],
  };
}
