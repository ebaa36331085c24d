import type { Atlas } from '../../geometry/looks/atlas.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, vertexNormals } from '../../geometry/meshes/normals.ts';
import { growCharts } from './charts.ts';
import { packCharts } from './pack.ts';

/** A seam whose side turns further than this cosine from the smooth normal is a crease, and stays sharp. */
const CREASE_COSINE = 0.9;

export function unwrap(mesh: TriangleMesh, side: number): Atlas {
  const [smooth, area] = [vertexNormals(mesh), surfaceArea(mesh)];
  const charts = growCharts(mesh, smooth, area);
  const cut = { positions: gather(mesh.positions, 3, charts.meshFromChartVertex), indices: charts.indices };
  const normals = gather(smooth, 3, charts.meshFromChartVertex);
  const sided = vertexNormals(cut);
  for (let at = 0; at < normals.length; at += 3) {
    const cosine = sided[at] * normals[at] + sided[at + 1] * normals[at + 1] + sided[at + 2] * normals[at + 2];
    if (cosine < CREASE_COSINE) normals.set(sided.subarray(at, at + 3), at);
  }
  return { ...cut, normals, uvs: packCharts(charts, side), side, area };
}
