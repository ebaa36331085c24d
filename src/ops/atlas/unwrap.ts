import * as watlas from 'watlas';
import { loadOnce } from '../../formats/wasm.ts';
import { gather } from '../../geometry/maths/arrays.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { surfaceArea, vertexNormals } from '../../geometry/meshes/normals.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { growCharts, type Charts } from './charts.ts';

/** A mesh with its triangles in their old order, cut along the seams of a square texture. */
export interface Atlas extends TriangleMesh {
  readonly normals: Float32Array<ArrayBuffer>;
  readonly uvs: Float32Array<ArrayBuffer>;
  /** In texels. */
  readonly side: number;
}

/** Charts are packed on a grid this many times coarser than the texture, which is quicker and widens their margins. */
const COARSENESS = 2;
/** A seam whose side turns further than this cosine from the smooth normal is a crease, and stays sharp. */
const CREASE_COSINE = 0.9;

const loadWatlas = loadOnce(watlas.Initialize);

/** Texture coordinates from 0 to 1 for the charts' vertices. */
async function pack(
  { indices, chartOfTriangle, flat }: Charts,
  area: number,
  side: number,
): Promise<Float32Array<ArrayBuffer>> {
  await loadWatlas();
  const atlas = new watlas.Atlas();
  try {
    // xatlas ignores triangles below a fixed area, so it is given about the size that they will have.
    const scale = side / Math.sqrt(area);
    atlas.addUvMesh({
      vertexUvData: flat.map((value) => value * scale),
      vertexCount: flat.length / 2,
      vertexStride: 8,
      indexData: indices,
      indexCount: indices.length,
      faceMaterialData: chartOfTriangle,
    });
    atlas.generate({}, { resolution: side / COARSENESS, padding: 1, bilinear: true });
    const packed = atlas.getMesh(0);
    const uvs = new Float32Array(flat.length).fill(NaN);
    for (let index = 0, count = packed.vertexCount; index < count; index++) {
      const { uv, xref, atlasIndex } = packed.getVertex(index);
      if (atlasIndex >= 0) uvs.set(uv, 2 * xref);
    }
    // The vertices of ignored triangles go where a neighbour went.
    for (let corner = 0; corner < indices.length; corner++) {
      for (let i = 0; i < 3 && Number.isNaN(uvs[2 * indices[corner]]); i++) {
        const other = 2 * indices[corner - (corner % 3) + i];
        uvs.copyWithin(2 * indices[corner], other, other + 2);
      }
    }
    const size = [atlas.width, atlas.height];
    return uvs.map((value, at) => value / size[at % 2] || 0);
  } finally {
    atlas.delete();
  }
}

export async function unwrap(mesh: TriangleMesh, side: number): Promise<Atlas> {
  const charts = growCharts(mesh);
  const cut = { positions: gather(mesh.positions, 3, charts.meshFromChartVertex), indices: charts.indices };
  const normals = gather(vertexNormals(mesh), 3, charts.meshFromChartVertex);
  const sided = vertexNormals(cut);
  for (let vertex = 0; 3 * vertex < normals.length; vertex++) {
    const own = vec3.at(sided, vertex);
    if (vec3.dot(own, vec3.at(normals, vertex)) < CREASE_COSINE) normals.set(own, 3 * vertex);
  }
  return { ...cut, normals, uvs: await pack(charts, surfaceArea(mesh), side), side };
}
