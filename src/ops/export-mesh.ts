import type { MeshToWrite, MeshWriter } from '../formats/mesh/writer.ts';
import { localOrigin } from '../geometry/local-origin.ts';
import * as mat4 from '../geometry/mat4.ts';
import { reverseWinding, transformPoints } from '../geometry/merge-triangles.ts';
import { pairTriangles } from '../geometry/quad-mesh.ts';
import * as vec3 from '../geometry/vec3.ts';
import type { MeshFormat } from './export-formats.ts';

export const QUAD_FORMATS: readonly MeshFormat[] = ['obj', 'ply'];

export interface ExportOptions extends Pick<MeshToWrite, 'millimetresPerUnit'> {
  /** Applied to the positions. */
  readonly transform?: mat4.Mat4;
  /** Where the format has quads, writes each two triangles as the one that they were cut from. */
  readonly quads?: boolean;
  readonly warn?: (message: string) => void;
}

const WRITERS: Record<MeshFormat, () => Promise<MeshWriter>> = {
  stl: async () => (await import('../formats/stl/write.ts')).writeStl,
  '3mf': async () => (await import('../formats/3mf/write.ts')).write3mf,
  obj: async () => (await import('../formats/obj/write.ts')).writeObj,
  ply: async () => (await import('../formats/ply/write-mesh.ts')).writeMeshPly,
  glb: async () => (await import('../formats/gltf/write.ts')).writeGlb,
};

/** Far from the origin, every format but STL keeps the mesh's precision. */
export async function exportMesh(
  mesh: Omit<MeshToWrite, 'millimetresPerUnit' | 'quads'>,
  format: MeshFormat,
  { transform = mat4.IDENTITY, millimetresPerUnit, quads: asQuads }: ExportOptions = {},
): Promise<Blob> {
  const { kind = 'triangles' } = mesh;
  const fits = kind === 'triangles' ? mesh.indices.length > 0 : format === 'obj' || format === 'ply';
  if (!fits) throw new RangeError('there are no triangles to export');
  const exact = new Float64Array(mesh.positions.length);
  transformPoints(transform, mesh.positions, exact);
  const origin = localOrigin(exact);
  const positions = new Float32Array(exact.length);
  transformPoints(mat4.multiply(mat4.translation(vec3.scale(origin, -1)), transform), mesh.positions, positions);
  const mirrors = kind === 'triangles' && mat4.determinant(transform) < 0;
  const indices = mirrors ? mesh.indices.slice() : mesh.indices;
  if (mirrors) reverseWinding(indices);
  const quads = asQuads && QUAD_FORMATS.includes(format) ? pairTriangles(indices) : undefined;
  return (await WRITERS[format]())(
    { kind, positions, indices, quads, colors: mesh.colors, millimetresPerUnit },
    origin,
  );
}
