import type { Options3mf } from '../formats/3mf/write.ts';
import type { MeshToWrite, MeshWriter } from '../formats/mesh/writer.ts';
import { localOrigin } from '../geometry/maths/local-origin.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import { reverseWinding, transformPoints } from '../geometry/meshes/merge-triangles.ts';
import { pairTriangles } from '../geometry/meshes/quad-mesh.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { MeshFormat } from './export-formats.ts';

export const QUAD_FORMATS: readonly MeshFormat[] = ['obj', 'ply'];

export interface ExportOptions extends Options3mf {
  /** Applied to the positions. */
  readonly transform?: mat4.Mat4;
  /** Where the format has quads, writes each two triangles as the one that they were cut from. */
  readonly quads?: boolean;
  readonly warn?: (message: string) => void;
}

const WRITERS: Record<Exclude<MeshFormat, '3mf'>, () => Promise<MeshWriter>> = {
  stl: async () => (await import('../formats/stl/write.ts')).writeStl,
  obj: async () => (await import('../formats/obj/write.ts')).writeObj,
  ply: async () => (await import('../formats/ply/write-mesh.ts')).writeMeshPly,
  glb: async () => (await import('../formats/gltf/write-bare.ts')).writeGlb,
};

/** A mesh in the coordinates of the file, less an origin that keeps its precision far out. */
export function placeMesh(mesh: MeshToWrite, transform: mat4.Mat4): { mesh: MeshToWrite; origin: vec3.Vec3 } {
  const { kind = 'triangles', colors } = mesh;
  const exact = new Float64Array(mesh.positions.length);
  transformPoints(transform, mesh.positions, exact);
  const origin = localOrigin(exact);
  const positions = new Float32Array(exact.length);
  transformPoints(mat4.multiply(mat4.translation(vec3.scale(origin, -1)), transform), mesh.positions, positions);
  const mirrors = kind === 'triangles' && mat4.determinant(transform) < 0;
  const indices = mirrors ? mesh.indices.slice() : mesh.indices;
  if (mirrors) reverseWinding(indices);
  return { mesh: { kind, positions, indices, colors }, origin };
}

/** Far from the origin, every format but STL keeps the mesh's precision. */
export async function exportMesh(
  given: Omit<MeshToWrite, 'quads'>,
  format: MeshFormat,
  options: ExportOptions = {},
): Promise<Blob> {
  const { kind = 'triangles' } = given;
  const fits = kind === 'triangles' ? given.indices.length > 0 : format === 'obj' || format === 'ply';
  if (!fits) throw new RangeError('there are no triangles to export');
  const { mesh, origin } = placeMesh(given, options.transform ?? mat4.IDENTITY);
  if (format === '3mf') return (await import('../formats/3mf/write.ts')).write3mf([{ mesh, origin }], options);
  const quads = options.quads && QUAD_FORMATS.includes(format) ? pairTriangles(mesh.indices) : undefined;
  return (await WRITERS[format]())({ ...mesh, quads }, origin, options);
}
