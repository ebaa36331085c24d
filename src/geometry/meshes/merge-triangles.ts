import * as bounds from '../maths/bounds.ts';
import { localOrigin } from '../maths/local-origin.ts';
import * as mat4 from '../maths/mat4.ts';
import type { Primitive, TriangleMesh } from './mesh.ts';
import type { Model } from '../models/model.ts';
import * as vec3 from '../maths/vec3.ts';

/** Their indices, and the positions of a soup of a third as many, fit one array. */
export const MAX_MERGED_TRIANGLES = 150_000_000;

/** Writes transformed points into `target`, from its value `at` on. */
export function transformPoints(
  m: mat4.Mat4,
  points: Float32Array | Float64Array,
  target: Float32Array | Float64Array,
  at = 0,
): void {
  for (let i = 0; i < points.length; i += 3) {
    for (let row = 0; row < 3; row++) {
      target[at + i + row] = m[row] * points[i] + m[row + 4] * points[i + 1] + m[row + 8] * points[i + 2] + m[row + 12];
    }
  }
}

/** Swaps two corners of each triangle, which keeps the outside outside under a transform that mirrors. */
export function reverseWinding(indices: Uint32Array): void {
  for (let i = 0; i < indices.length; i += 3) {
    const second = indices[i + 1];
    indices[i + 1] = indices[i + 2];
    indices[i + 2] = second;
  }
}

/** Only what `mergeTriangles` reads, for sending to a worker. */
export function bareTriangles(model: Model): Model {
  const primitives = model.primitives.map(({ kind, positions, indices, material, bounds: box }) => ({
    kind,
    positions,
    indices,
    material,
    bounds: box,
  }));
  return { ...model, primitives, materials: [], images: [], splats: [], rig: undefined };
}

/** All placed triangles as one new mesh in model space, less `origin`, which is zero unless they lie far out. */
export const mergeTriangles = (model: Model): { mesh: TriangleMesh; origin: vec3.Vec3 } =>
  mergeKind(model, 'triangles');

const placedOfKind = (model: Model, wanted: Primitive['kind']): (Primitive & { modelFromPrimitive: mat4.Mat4 })[] =>
  model.placements
    .map(({ primitive, modelFromPrimitive }) => ({ ...model.primitives[primitive], modelFromPrimitive }))
    .filter(({ kind }) => kind === wanted);

/** What `mergeKind` stores positions relative to, unless it is given another point. */
export const mergedOrigin = (model: Model, wanted: Primitive['kind']): vec3.Vec3 =>
  localOrigin(
    placedOfKind(model, wanted).flatMap((each) => {
      const { min, max } = bounds.transform(each.bounds, each.modelFromPrimitive);
      return [...min, ...mat4.transformPoint(each.modelFromPrimitive, vec3.at(each.positions, 0)), ...max];
    }),
  );

/** As `mergeTriangles`, for any kind of primitive, with the indices of that kind. */
export function mergeKind(
  model: Model,
  wanted: Primitive['kind'],
  origin = mergedOrigin(model, wanted),
): { mesh: TriangleMesh; origin: vec3.Vec3 } {
  const placed = placedOfKind(model, wanted);
  const cornerCount = placed.reduce((sum, each) => sum + each.indices.length, 0);
  if (cornerCount > 3 * MAX_MERGED_TRIANGLES) {
    throw new RangeError(
      `${cornerCount / 3} triangles are too many for one mesh; the limit is ${MAX_MERGED_TRIANGLES}`,
    );
  }
  const meshFromModel = mat4.translation(vec3.scale(origin, -1));

  const positions = new Float32Array(placed.reduce((sum, each) => sum + each.positions.length, 0));
  const indices = new Uint32Array(cornerCount);
  let [firstVertex, firstCorner] = [0, 0];
  for (const each of placed) {
    transformPoints(mat4.multiply(meshFromModel, each.modelFromPrimitive), each.positions, positions, 3 * firstVertex);
    const own = indices.subarray(firstCorner, firstCorner + each.indices.length);
    for (let i = 0; i < own.length; i++) own[i] = firstVertex + each.indices[i];
    if (wanted === 'triangles' && mat4.determinant(each.modelFromPrimitive) < 0) reverseWinding(own);
    firstVertex += each.positions.length / 3;
    firstCorner += own.length;
  }
  return { mesh: { positions, indices }, origin };
}

/** With further vertices, each three of which make a triangle. */
export function withTriangles(mesh: TriangleMesh, corners: readonly vec3.Vec3[]): TriangleMesh {
  const positions = new Float32Array(mesh.positions.length + 3 * corners.length);
  positions.set(mesh.positions);
  positions.set(corners.flat(), mesh.positions.length);
  const indices = new Uint32Array(mesh.indices.length + corners.length);
  indices.set(mesh.indices);
  corners.forEach((_, i) => (indices[mesh.indices.length + i] = mesh.positions.length / 3 + i));
  return { positions, indices };
}
