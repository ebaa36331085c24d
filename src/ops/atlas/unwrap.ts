import { ALONE, type Team } from '../../formats/team/team.ts';
import type { Atlas } from '../../geometry/looks/atlas.ts';
import { growCharts, type Chart, type Charts } from '../../geometry/looks/charts.ts';
import { concatenated } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, vertexNormals } from '../../geometry/meshes/normals.ts';
import { packCharts } from './pack.ts';
import { regionCount, regionMesh, regionsOf } from './regions.ts';

/** With each triangle back at its place in the whole mesh. */
function joinRegions(made: readonly Charts[], regions: readonly Uint32Array[], cornerCount: number): Charts {
  const [indices, charts] = [new Uint32Array(cornerCount), [] as Chart[]];
  made.forEach(({ charts: own, indices: corners }, region) => {
    const [triangles, shift] = [regions[region], charts.at(-1)?.end ?? 0];
    for (let i = 0; i < triangles.length; i++)
      for (let k = 0; k < 3; k++) indices[3 * triangles[i] + k] = shift + corners[3 * i + k];
    for (const { first, end, border } of own)
      charts.push({ first: shift + first, end: shift + end, border: border.map((vertex) => shift + vertex) });
  });
  const all = (column: 'positions' | 'normals' | 'flat'): Float32Array<ArrayBuffer> =>
    concatenated(made.map((each) => each[column]));
  return { charts, indices, positions: all('positions'), normals: all('normals'), flat: all('flat') };
}

/** The team shares the charts of a large mesh, by `count` regions. */
export async function unwrap(
  mesh: TriangleMesh,
  side: number,
  everyone: Team = ALONE,
  count = regionCount(mesh.indices.length / 3),
): Promise<Atlas> {
  const team = everyone.hire(count);
  const [smooth, area] = [vertexNormals(mesh), surfaceArea(mesh)];
  const whole = { box: bounds.ofPositions(mesh.positions), meanArea: (3 * area) / mesh.indices.length };
  const byRegions = async (): Promise<Charts> => {
    const regions = regionsOf(mesh, count);
    const made = regions.map((triangles) => team.run('charts', { ...regionMesh(mesh, smooth, triangles), ...whole }));
    return joinRegions(await Promise.all(made), regions, mesh.indices.length);
  };
  const charts = count > 1 ? await byRegions() : growCharts({ mesh, smooth, ...whole });
  const { positions, indices, normals } = charts;
  return { positions, indices, normals, uvs: packCharts(charts, side), side, area };
}
